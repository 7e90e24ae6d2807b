//! Zipped files: their size unpacked, and Excel's sheets. A formula gives the value that was saved with it.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use itertools::Itertools;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::{FxHashMap, FxHashSet};
use zip::ZipArchive;

use super::format::{Content, unread};
use super::ods::{self, attribute};
use super::sheet::{Budget, DATE, Sheet, tidy, too_deep, too_large};
use crate::engine::limits;

type Archive<'b> = ZipArchive<Cursor<&'b [u8]>>;

/// A workbook, or a zip of one list.
pub fn unzip(bytes: &[u8]) -> Result<Content, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let files = unpackable(&mut archive)?;
    let has = |name: &str| files.iter().any(|file| file == name);
    let kind = infer::get(bytes).map(|kind| kind.extension()).filter(|kind| !["zip", "ods", "xlsx"].contains(kind));
    match (kind, files.as_slice()) {
        _ if has("xl/workbook.xml") => read_xlsx(bytes, &mut archive).map(Content::Workbook),
        (Some(kind), _) => Err(unread(format_args!("a file of the type {kind}"))),
        _ if has("content.xml") => ods::read(&unpack(&mut archive, "content.xml")?).map(Content::Workbook),
        _ if has("Index/Document.iwa") => Err(unread("a Numbers or Pages document")),
        (None, [only]) => Content::unzipped(&unpack(&mut archive, only)?),
        _ => Err(unread(format_args!("a zip of {} files", files.len()))),
    }
}

pub fn damaged(error: impl Display) -> String {
    format!("it is a workbook or a zipped list that is cut short or damaged ({error})")
}

/// The names of its files. It unpacks them to nowhere, since the sizes that an archive declares may be untrue.
fn unpackable(archive: &mut Archive) -> Result<Vec<String>, String> {
    let (mut left, mut names) = (limits::FILE_BYTES, Vec::new());
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        left.checked_sub(file.size()).ok_or_else(too_large)?;
        names.push(file.name().map_err(damaged)?.into_owned());
        let size = io::copy(&mut file.take(left + 1), &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(names.into_iter().filter(|name| !name.ends_with('/') && !name.starts_with("__MACOSX")).collect_vec())
}

fn unpack(archive: &mut Archive, name: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    archive.by_name(name).map_err(damaged)?.read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

/// Cell by cell: a whole range would take memory for every empty cell inside it.
fn read_xlsx(bytes: &[u8], archive: &mut Archive) -> Result<Vec<Sheet>, String> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, mut budget, mut hidden) = (Vec::new(), Budget::default(), hidden_rows(archive)?);
    for about in workbook.sheets_metadata().to_vec().into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let (name, is_hidden) = (Some(tidy(&about.name)), about.visible != SheetVisible::Visible);
        let mut sheet =
            Sheet { name, is_hidden, rows: Vec::new(), hidden_rows: hidden.remove(&about.name).unwrap_or_default() };
        let merges = workbook.merge_cells_by_sheet_name(&about.name).map_err(damaged)?;
        let mut cells = workbook.worksheet_cells_reader(&about.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let text = match Data::from(cell.get_value().clone()) {
                Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.to_owned(),
                value => value.to_string(),
            };
            budget.put(&mut sheet, row as usize + 1, column as usize, &text)?;
        }
        for calamine::Dimensions { start, end } in merges {
            budget.merge(&mut sheet, (start.0 as usize + 1..=end.0 as usize + 1, start.1 as usize..=end.1 as usize))?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// By the name of the sheet. `calamine` does not tell.
fn hidden_rows(archive: &mut Archive) -> Result<FxHashMap<String, FxHashSet<usize>>, String> {
    let pair = |key, value| move |tag: &BytesStart| attribute(tag, key).zip(attribute(tag, value));
    let paths = tags(archive, "xl/_rels/workbook.xml.rels", "Relationship", pair("Id", "Target"))?;
    let paths: FxHashMap<String, String> = paths.into_iter().collect();
    let sheets = tags(archive, "xl/workbook.xml", "sheet", pair("name", "id"))?;
    let is_hidden = |row: &BytesStart| attribute(row, "hidden").is_some_and(|hidden| hidden == "1" || hidden == "true");
    let mut hidden = FxHashMap::default();
    for (name, path) in sheets.into_iter().filter_map(|(name, id)| Some((name, paths.get(&id)?))) {
        let path = path.strip_prefix('/').map_or(format!("xl/{path}"), str::to_owned);
        let rows = tags(archive, &path, "row", |row| attribute(row, "r").filter(|_| is_hidden(row))?.parse().ok())?;
        hidden.insert(name, rows.into_iter().collect());
    }
    Ok(hidden)
}

/// What `read` makes of each tag of one name in one of the archive's files.
fn tags<T>(
    archive: &mut Archive,
    file: &str,
    name: &str,
    read: impl Fn(&BytesStart) -> Option<T>,
) -> Result<Vec<T>, String> {
    let xml = unpack(archive, file)?;
    let (mut reader, mut found, mut depth) = (quick_xml::Reader::from_reader(xml.as_slice()), Vec::new(), 0);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if depth == limits::NESTING => return Err(too_deep()),
            Event::Start(tag) => {
                depth += 1;
                found.extend((tag.local_name().as_ref() == name).then(|| read(&tag)).flatten());
            }
            Event::End(_) => depth -= 1,
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
}

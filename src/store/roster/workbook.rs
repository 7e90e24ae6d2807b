//! Zipped files: their size unpacked, and Excel's sheets. A formula gives the value that was saved with it.

use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Xlsx};
use itertools::Itertools;
use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::format::{Content, unread};
use super::ods;
use super::sheet::{Budget, DATE, Sheet, tidy, too_large};
use super::xml::{self, Xml, attribute};
use crate::engine::limits;

/// The contents of an archive, by name.
type Files = FxHashMap<String, Vec<u8>>;

/// A workbook, or a zip of one list.
pub fn unzip(bytes: &[u8]) -> Result<Content, String> {
    let files = unpack(bytes)?;
    let kind = infer::get(bytes).map(|kind| kind.extension()).filter(|kind| !["zip", "ods", "xlsx"].contains(kind));
    match (kind, files.get("content.xml"), files.values().exactly_one()) {
        _ if files.contains_key("xl/workbook.xml") => read_xlsx(bytes, &files).map(Content::Workbook),
        (Some(kind), ..) => Err(unread(format_args!("a file of the type {kind}"))),
        (_, Some(content), _) => ods::read(content).map(Content::Workbook),
        (.., Ok(only)) => Content::unzipped(only),
        _ if files.contains_key("Index/Document.iwa") => Err(unread("a Numbers or Pages document")),
        _ => Err(unread(format_args!("a zip of {} files", files.len()))),
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("it is a workbook or a zipped list that is cut short or damaged ({error})")
}

/// It counts what comes out, since the sizes that an archive declares may be untrue.
fn unpack(bytes: &[u8]) -> Result<Files, String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut left, mut files) = (limits::FILE_BYTES, Files::default());
    for index in 0..archive.len() {
        let (file, mut content) = (archive.by_index(index).map_err(damaged)?, Vec::new());
        let name = file.name().map_err(damaged)?.into_owned();
        left.checked_sub(file.size()).ok_or_else(too_large)?;
        let size = file.take(left + 1).read_to_end(&mut content).map_err(damaged)?;
        left = left.checked_sub(size as u64).ok_or_else(too_large)?;
        files.extend((!name.ends_with('/') && !name.starts_with("__MACOSX")).then_some((name, content)));
    }
    Ok(files)
}

/// Cell by cell: a whole range would take memory for every empty cell inside it.
fn read_xlsx(bytes: &[u8], files: &Files) -> Result<Vec<Sheet>, String> {
    let ids = pairs(files, "xl/workbook.xml", ["name", "id"])?;
    let paths = pairs(files, "xl/_rels/workbook.xml.rels", ["Id", "Target"])?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, mut budget) = (Vec::new(), Budget::default());
    for about in workbook.sheets_metadata().to_vec().into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        // `calamine` does not tell which rows are hidden.
        let path = ids.get(&about.name).and_then(|id| paths.get(id)).map_or("", |it| it.trim_start_matches("/xl/"));
        let rows = pairs(files, &format!("xl/{path}"), ["r", "hidden"])?.into_iter();
        let hidden_rows = rows.filter(|(_, it)| it == "1" || it == "true").flat_map(|(row, _)| row.parse()).collect();
        let (name, is_hidden) = (Some(tidy(&about.name)), about.visible != SheetVisible::Visible);
        let mut sheet = Sheet { name, is_hidden, hidden_rows, ..Sheet::default() };
        let merges = workbook.merge_cells_by_sheet_name(&about.name).map_err(damaged)?;
        let mut cells = workbook.worksheet_cells_reader(&about.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let text = match Data::from(cell.get_value().clone()) {
                Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.to_owned(),
                value => value.to_string(),
            };
            budget.put(&mut sheet, cell.get_position().0 as usize + 1, cell.get_position().1 as usize, &text)?;
        }
        for Dimensions { start, end } in merges {
            let span = |from: u32, to: u32, first: usize| from as usize + first..to as usize + first + 1;
            budget.merge(&mut sheet, (span(start.0, end.0, 1), span(start.1, end.1, 0)))?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// One attribute by another, from the tags of a file that have both.
fn pairs(files: &Files, file: &str, [key, value]: [&str; 2]) -> Result<FxHashMap<String, String>, String> {
    let pair = |tag: &BytesStart| attribute(tag, value).and_then(|value| Some((attribute(tag, key)?, value)));
    let mut pairs = FxHashMap::default();
    xml::walk(files.get(file).map_or(&[], Vec::as_slice), |part| {
        pairs.extend(if let Xml::Open(tag) = part { pair(tag) } else { None });
        Ok(())
    })?;
    Ok(pairs)
}

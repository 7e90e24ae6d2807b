//! Zipped workbooks: their size unpacked, and Excel's sheets. A formula gives the value that was saved with it.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::ods;
use super::sheet::{Budget, DATE, Sheet, tidy, too_large};
use crate::engine::limits;

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_size(&mut archive)?;
    match archive.by_name("content.xml") {
        Ok(content) => ods::read(io::BufReader::new(content)),
        Err(_) => read_xlsx(bytes),
    }
}

pub fn damaged(error: impl Display) -> String {
    format!("it is not a sound xlsx or ods workbook ({error})")
}

/// Unpacks it to nowhere, since the sizes that an archive declares may be untrue.
fn check_size(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<(), String> {
    let mut left = limits::FILE_BYTES;
    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        if file.size() > left {
            return Err(too_large());
        }
        let size = io::copy(&mut file.take(left + 1), &mut io::sink()).map_err(damaged)?;
        left = left.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

/// Cell by cell: a whole range would take memory for every empty cell inside it.
fn read_xlsx(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut sheets, mut budget) = (Vec::new(), Budget::default());
    for about in workbook.sheets_metadata().to_vec().into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let is_hidden = about.visible != SheetVisible::Visible;
        let mut sheet = Sheet { name: Some(tidy(&about.name)), is_hidden, rows: Vec::new() };
        let mut cells = workbook.worksheet_cells_reader(&about.name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let text = match Data::from(cell.get_value().clone()) {
                Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => DATE.to_owned(),
                value => value.to_string(),
            };
            budget.put(&mut sheet, (row as usize).saturating_add(1), column as usize, &text)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

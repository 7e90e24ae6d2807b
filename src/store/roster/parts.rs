//! Turns files into entries: a part for each list, and for each sheet that has units.

use itertools::Itertools;

use super::columns::Titles;
use super::entry::Role;
use super::format::Content;
use super::muster::Part;
use super::report::Report;
use super::schema::Schema;
use super::sheet::Sheet;
use super::{Roster, lists, rows};
use crate::engine::TableChanges;

/// The parts, and what the game's tables must gain for them.
pub fn of(rosters: &[Roster], schema: &Schema, report: &mut Report) -> (Vec<Part>, TableChanges) {
    let (lists, tables) = lists::profiled(rosters.iter().filter_map(Roster::list), schema);
    let (mut parts, mut lists) = (Vec::new(), lists.into_iter());
    for roster in rosters {
        let (name, faults) = ((rosters.len() > 1).then(|| roster.stem()), report.fault_count);
        let has_titles = |sheet: &Sheet| rows::known_titles(sheet, schema).is_some();
        report.open(roster.name.clone(), "line");
        let own = match &roster.content {
            Content::List(_) => Ok(Vec::from_iter(lists.next().map(|list| list.part(roster.stem(), report)))),
            Content::Workbook(all) => sheets(roster, all, name, schema, report),
            Content::Text(text, sheet) if !sheet.as_ref().is_ok_and(has_titles) && lists::is_typed(text) => {
                Ok(vec![(lists::typed(text, schema, report), name)])
            }
            Content::Text(_, Ok(sheet)) => sheets(roster, std::slice::from_ref(sheet), name, schema, report),
            Content::Text(_, Err(cause)) => Err(cause.as_str()),
        };
        report.open(roster.name.clone(), "line");
        match own {
            Ok(own) if own.iter().flat_map(|part| &part.0).any(|it| it.role == Role::Piece) => parts.extend(own),
            _ if report.fault_count > faults => {}
            own => report.fault(own.err().unwrap_or("it has no unit"), ""),
        }
    }
    (parts, tables)
}

fn sheets(
    roster: &Roster,
    sheets: &[Sheet],
    name: Option<String>,
    schema: &Schema,
    report: &mut Report,
) -> Result<Vec<Part>, &'static str> {
    let starts = sheets.iter().map(|it| rows::find_titles(it, schema).filter(|_| !it.is_hidden)).collect_vec();
    let names_units = |sheet: &Sheet, start: usize| Titles::of(&sheet.rows[&start], schema).name_units();
    let plain = sheets.iter().zip(&starts).map(|(sheet, at)| at.filter(|at| names_units(sheet, *at))).collect_vec();
    let starts = [plain, starts].into_iter().find(|starts| starts.iter().any(Option::is_some));
    let starts = starts.ok_or("it is no list, and no row has titles for its columns, such as: side, unit, strength")?;
    let (are_several, mut parts) = (starts.iter().flatten().count() > 1, Vec::new());
    for (sheet, start) in sheets.iter().zip(starts).filter(|(sheet, _)| !sheet.rows.is_empty()) {
        report.open([&roster.name].into_iter().chain(&sheet.name).join(", sheet "), "row");
        let side = sheet.name.as_deref().filter(|name| are_several || schema.words.names_a_side(name));
        match start {
            Some(start) => parts.push((rows::read(sheet, start, side, schema, report), name.clone())),
            None if sheet.is_hidden => report.remark("passed over: it is hidden", ""),
            None => report.remark("passed over: it has no column of units", ""),
        }
    }
    Ok(parts)
}

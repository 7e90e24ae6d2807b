//! Excel and OpenDocument workbooks.

use itertools::Itertools;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

use super::{PLAIN, assert_is_the_sample, faults, import, read, zipped};

/// The sample's titles and one side's rows, without the column of sides.
fn rows_of(side: &str) -> String {
    let rows = PLAIN.lines().filter(|line| line.starts_with("side") || line.starts_with(side));
    rows.map(|line| line.split_once(',').unwrap().1).join("\n")
}

fn fill<'w>(workbook: &'w mut Workbook, name: &str, csv: &str) -> &'w mut Worksheet {
    let sheet = workbook.add_worksheet().set_name(name).unwrap();
    for (row, line) in (0..).zip(csv.lines()) {
        for (column, cell) in (0..).zip(line.split(',')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    sheet
}

fn xlsx(csv: &str, edit: impl Fn(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    edit(fill(&mut workbook, "Sheet1", csv));
    workbook.save_to_buffer().unwrap()
}

fn ods(tables: &str) -> Vec<u8> {
    let body = format!("<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>");
    zipped(&[("content.xml", format!("<office:document-content>{body}</office:document-content>").as_bytes())])
}

/// `more` is further rows, in XML.
fn table(name: &str, csv: &str, more: &str) -> String {
    let row = |line| format!("<table:table-row>{}</table:table-row>", cells(line));
    format!("<table:table table:name=\"{name}\">{}{more}</table:table>", csv.lines().map(row).join(""))
}

fn cells(line: &str) -> String {
    line.split(',').map(|text| format!("<table:table-cell><text:p>{text}</text:p></table:table-cell>")).join("")
}

#[test]
fn a_workbook_may_have_one_sheet_or_one_a_side() {
    assert_is_the_sample(xlsx(PLAIN, |_| {}));
    assert_is_the_sample(ods(&table("Sheet1", PLAIN, "")));
    assert_is_the_sample(ods(&(table("Whites", &rows_of("Whites"), "") + &table("Reds", &rows_of("Reds"), ""))));

    let mut workbook = Workbook::new();
    fill(&mut workbook, "Shopping", "glue,paint");
    fill(&mut workbook, "Summary", "side,figures\nWhites,48\nReds,25");
    fill(&mut workbook, "Whites", &rows_of("Whites"));
    fill(&mut workbook, "Old", &rows_of("Reds")).set_hidden(true);
    fill(&mut workbook, "Reds", &rows_of("Reds"));
    let bytes = workbook.save_to_buffer().unwrap();
    assert_is_the_sample(&bytes);
    let remarks = import("totw", bytes).remarks.join("\n");
    assert!(
        remarks.contains("sheet Shopping: passed over") && remarks.contains("sheet Old: passed over: it is hidden")
    );
}

/// These files were saved by LibreOffice 7.4; the other tests make their own.
#[test]
fn libreoffices_workbooks_are_read() {
    assert_is_the_sample(include_bytes!("rosters/libreoffice.xlsx"));
    assert_is_the_sample(include_bytes!("rosters/libreoffice.ods"));
}

/// Its units are named `=SQRT(-1)`, `10:30` and `1/2`, as typed into LibreOffice.
#[test]
fn libreoffices_errors_times_and_dates_are_no_names() {
    let faults = faults(include_bytes!("rosters/libreoffice-faults.ods"));
    for fault in ["row 2: the spreadsheet has an error", "rows 3 and 4: the spreadsheet has a date"] {
        assert!(faults.contains(fault), "{faults}");
    }
}

#[test]
fn a_formula_gives_the_value_saved_with_it() {
    let with = |formula: Formula| xlsx("side,type,figs\nA,inf", move |it| drop(it.write(1, 2, formula.clone())));
    assert_eq!(read("totw", with(Formula::new("=4+4").set_result("6")), &["strength"]), ["A/A: 6"]);
    assert!(faults(with(Formula::new("=4+4"))).starts_with("roster, sheet Sheet1, row 2: its strength is 0"));
}

#[test]
fn a_cell_that_became_a_date_is_a_fault() {
    let (date, format) = (ExcelDateTime::from_ymd(2020, 8, 6).unwrap(), Format::new().set_num_format("d/m"));
    let bytes = xlsx("side,type,figs\nA,inf", |sheet| drop(sheet.write_with_format(1, 2, &date, &format)));
    assert!(faults(bytes).contains("row 2: the spreadsheet has a date"));
}

#[test]
fn opendocument_cells_keep_their_text_and_lose_their_comments() {
    let row = "<table:table-row table:number-rows-repeated=\"2\"><table:table-cell table:number-columns-repeated=\"2\">\
        <office:annotation><text:p>a comment</text:p></office:annotation><text:p>A<text:s/>&amp;&#32;<text:span>B</text:span></text:p>\
        </table:table-cell><table:covered-table-cell/><table:table-cell><text:p>inf</text:p></table:table-cell>\
        <table:table-cell office:value=\"8\"><text:p>8.000</text:p></table:table-cell></table:table-row>";
    let bytes = ods(&table("Sheet1", "side,command,unit,type,figs", row));
    assert_eq!(read("totw", bytes, &["strength"]), ["A & B/A & B: 8", "A & B/A & B: 8"]);
}

#[test]
fn a_far_off_cell_costs_nothing() {
    assert_is_the_sample(xlsx(PLAIN, |sheet| drop(sheet.write(1_048_575, 16_383, "x"))));
    let blank = "<table:table-cell table:number-columns-repeated=\"16383\"/>";
    let far = format!(
        "<table:table-row table:number-rows-repeated=\"1048000\">{blank}</table:table-row>\
         <table:table-row>{blank}{}</table:table-row>",
        cells("x")
    );
    let bytes = ods(&table("Sheet1", PLAIN, &far));
    assert_is_the_sample(&bytes);
    assert!(import("totw", bytes).remarks.join("\n").contains("row 1048012: passed over what names no unit: `x`"));
}

#[test]
fn huge_repeats_and_huge_contents_are_refused() {
    let repeated = |rows: &str, columns: &str| {
        let cell = format!(
            "<table:table-cell table:number-columns-repeated=\"{columns}\"><text:p>x</text:p></table:table-cell>"
        );
        let row = format!("<table:table-row table:number-rows-repeated=\"{rows}\">{cell}</table:table-row>");
        faults(ods(&table("Sheet1", PLAIN, &row)))
    };
    assert!(repeated("99999999999999999999999", "1").contains("at most 10000 pieces"));
    assert!(repeated("1000000", "16000").contains("at most 10000 pieces"));
    assert!(repeated("1", "4000000000").contains("500000 cells"));
    assert_eq!(
        faults(zipped(&[("content.xml", &vec![b' '; 50_000_001])])),
        "roster: a roster is at most 50 MB, unpacked"
    );
}

const THREE: &str = "side,command,unit,type,figs,traits\nA,K,a,inf,8,elite\nA,K,b,inf,8\nA,K,c,inf,8\nA,K,d,inf,8";

#[test]
fn a_merged_cell_reaches_all_its_rows() {
    let bytes = xlsx(THREE, |sheet| drop(sheet.merge_range(1, 5, 3, 5, "elite", &Format::new())));
    assert_eq!(read("totw", bytes, &["traits"]), ["A/K: elite", "A/K: elite", "A/K: elite", "A/K: none"]);
}

#[test]
fn what_is_under_a_merged_cell_or_in_a_text_box_is_no_part_of_the_roster() {
    let merged =
        |text| format!("<table:table-cell table:number-rows-spanned=\"2\"><text:p>{text}</text:p></table:table-cell>");
    let covered = "<table:covered-table-cell><text:p>Ghost</text:p></table:covered-table-cell>";
    let boxed = "<table:table-cell><draw:frame><draw:text-box><text:p>Paint these</text:p></draw:text-box></draw:frame>\
                 <text:p>b</text:p></table:table-cell>";
    let rows = [
        [cells("A"), merged("K"), cells("a,inf,8"), merged("elite")].concat(),
        [&cells("A"), covered, boxed, &cells("inf,6"), covered].concat(),
    ];
    let rows = rows.map(|row| format!("<table:table-row>{row}</table:table-row>")).concat();
    let bytes = ods(&table("Sheet1", "side,command,unit,type,figs,traits", &rows));
    assert_eq!(read("totw", bytes, &["name", "traits"]), ["A/K: a elite", "A/K: b elite"]);
}

#[test]
fn hidden_rows_are_passed_over_by_name() {
    let hidden = format!("<table:table-row table:visibility=\"collapse\">{}</table:table-row>", cells("A,K,e,mg,2"));
    let with_a_fifth = format!("{THREE}\nA,K,e,mg,2");
    for bytes in [xlsx(&with_a_fifth, |sheet| drop(sheet.set_row_hidden(5))), ods(&table("Sheet1", THREE, &hidden))] {
        assert_eq!(read("totw", &bytes, &["name"]).len(), 4);
        assert_eq!(
            import("totw", bytes).remarks[1],
            "roster, sheet Sheet1, row 6: passed over as hidden: `A, K, e, mg, 2`"
        );
    }
}

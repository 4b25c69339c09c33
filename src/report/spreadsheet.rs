//! `grades.xlsx`. Names and numbers of students are typed as text, so they keep their zeros and are
//! never run as formulas.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::{GradeRow, write_csv};

/// The bytes of a workbook with the columns of `grades.csv`.
pub fn grades_spreadsheet(rows: &[GradeRow]) -> Result<Vec<u8>, XlsxError> {
    let mut text = Vec::new();
    write_csv(rows, &mut text).map_err(std::io::Error::from)?;
    let table = csv::ReaderBuilder::new().has_headers(false).from_reader(&text[..]).into_records();
    let table: Vec<_> = table.collect::<Result<_, _>>().map_err(std::io::Error::from)?;

    let mut workbook = Workbook::new();
    // A fixed date, so that equal gradings are equal bytes.
    workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    let sheet = workbook.add_worksheet().set_name("Grades")?.set_freeze_panes(1, 1)?;
    sheet.write_row_with_format(0, 0, &table[0], &Format::new().set_bold())?;
    for (cells, row) in table.iter().zip(0..).skip(1) {
        for ((name, cell), column) in
            table[0].iter().zip(cells).zip(0..).filter(|((_, cell), _)| !cell.is_empty())
        {
            let style = match name {
                "score" => "0.00",
                "choice" | "winning_moves" | "lost_moves" | "games_won" => "0.000000",
                "faults" => "0",
                _ => "@",
            };
            let format = Format::new().set_num_format(style);
            match cell.parse::<f64>().ok().filter(|_| style != "@") {
                Some(number) => sheet.write_number_with_format(row, column, number, &format)?,
                None => sheet.write_string_with_format(
                    row,
                    column,
                    cell.strip_prefix('\'').unwrap_or(cell),
                    &format,
                )?,
            };
        }
    }
    sheet
        .autofilter(0, 0, rows.len() as u32, table[0].len() as u16 - 1)?
        .set_autofit_max_width(400)
        .autofit();
    workbook.save_to_buffer()
}

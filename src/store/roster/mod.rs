//! Orders of battle from spreadsheets.

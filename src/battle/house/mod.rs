//! What players write into a rules file of their own: tracks, look-up tables, hands and reminders.

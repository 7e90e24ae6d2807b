//! What the report, the printout and the phone page share.

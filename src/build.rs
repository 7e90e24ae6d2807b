//! `include_dir!` notices a changed asset but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=assets");
    println!("cargo::rerun-if-changed=saves");
}

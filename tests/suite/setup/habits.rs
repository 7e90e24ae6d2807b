//! The ways in which people lay a roster out, and those that could mean two things.

use galloper::harness::engine::Viewer;

use super::{EXCEL_WINDOWS, HEADINGS, PLAIN, faults, import, read};

const TITLES: &str = "side,command,unit,type,strength,training,traits\n";

#[track_caller]
fn assert_fault(roster: &str, row: usize, cause: &str) {
    let faults = faults(roster);
    assert!(faults.starts_with(&format!("roster, row {row}: ")) && faults.contains(cause), "{faults}");
}

#[test]
fn handles_are_short_and_follow_the_names() {
    let view = import("totw", PLAIN).game.view(&Viewer::Umpire);
    let ids: Vec<_> = view.pieces.iter().filter(|it| it.kind != "leader").map(|piece| piece.id.as_str()).collect();
    assert_eq!(ids.join(" "), "whites reds K K1 K2 K3 K4 C C1 C2 T T1 T2 R R1 R2");
}

#[test]
fn each_row_that_is_passed_over_is_named() {
    let import = import("totw", EXCEL_WINDOWS);
    assert_eq!(import.file.scenario.title, "Tuesday club game");
    assert_eq!(
        import.remarks,
        [
            "roster, row 1: passed over what stands above the titles: `Tuesday club game`",
            "roster, row 3: the columns are side (`Army`), command (`Battalion`), unit (`Name`), type (`Arm`), \
             strength (`Figures`), training (`Quality`), traits (`Special`)",
            "roster, row 15: the total agrees with ours: `73`",
        ]
    );
}

#[test]
fn what_is_no_trait_is_kept_as_a_note() {
    assert_eq!(read("totw", HEADINGS, &["note"])[9], "REDS/Rostov Red Guard: painted, needs basing");
    let roster = "side,unit,type,figs,notes\nA,a,inf,8,not aggressive\nA,b,inf,8,\"elite, chipped; lmf\"";
    assert_eq!(read("totw", roster, &["traits", "note"]), ["A/A: none not aggressive", "A/A: lmf,elite chipped"]);
    assert_fault(&format!("{TITLES}A,K,a,inf,8,,agressive"), 2, "--word agressive=aggressive");
    assert_fault(&format!("{TITLES}A,K,a,inf,8,,not aggressive"), 2, "could be a trait or a `note`");
}

#[test]
fn quantities_make_numbered_units() {
    let roster = "side,unit,qty,type,figs\nA,Company,2,inf,8\nA,Company x2,,inf,6\nA,Gun,0,gun,3\nA,4x4 Truck,,truck,1";
    let names = ["Company 1 8", "Company 2 8", "Company 3 6", "Company 4 6", "4x4 Truck 1"];
    assert_eq!(read("totw", roster, &["name", "strength"]), names.map(|name| format!("A/A: {name}")));
    assert_fault("side,unit,qty,type,figs\nA,3 x Company,2,inf,8", 2, "given twice: `3 and 2`");
    assert_fault("side,no.,unit,type,figs\nA,3,Company,inf,8", 1, "--column quantity=no.");
    assert_eq!(read("totw", "no.,side,type,figs\n1,A,inf,8\n2,A,cav,6", &["strength"]), ["A/A: 8", "A/A: 6"]);
}

#[test]
fn blank_cells_repeat_the_row_above_within_a_command() {
    let roster =
        format!("{TITLES}A,K,a,inf,10,regular,elite\n,,b,,,,\n,,c,gun,4,,\n,M,d,inf,8,-,lmf\n,,e,ditto,6,,ditto");
    assert_eq!(
        read("totw", roster, &["type", "strength", "training", "traits"]),
        [
            "A/K: infantry 10 regular elite",
            "A/K: infantry 10 regular none",
            "A/K: gun 4 regular none",
            "A/M: infantry 8 drilled lmf",
            "A/M: infantry 6 drilled lmf",
        ]
    );
    assert_fault(&format!("{TITLES}A,K,a,inf,10,regular,\n,M,b,inf,8,,"), 3, "--word \"blank training=above\"");
    assert_fault(&format!("{TITLES}A,K,a,inf,10,regular,\n,,MG Platoon,,2,,"), 3, "--word \"MG Platoon=mg\"");
}

#[test]
fn a_type_may_say_more_than_one_thing() {
    let roster = "side,type,figs\nA,Heavy Gun,3\nA,militia horse artillery,3\nA,Lancers,8\nA,Horse,8";
    assert_eq!(
        read("totw", roster, &["type", "training", "traits"]),
        ["A/A: gun drilled none", "A/A: gun militia horse", "A/A: cavalry drilled lances", "A/A: cavalry drilled none"]
    );
    assert_eq!(read("totw", roster, &["gun"])[0], "A/A: heavy");
    assert_fault("side,type,figs\nA,infantree,8", 2, "--word infantree=infantry");
}

#[test]
fn headings_name_sides_and_commands() {
    let rows = |rows: &str| read("totw", rows.replace('*', "a,inf,8"), &["strength"]);
    let both = ["North/Markov: 8", "South/Samur: 8"];
    assert_eq!(rows("unit,type,figs\nNorth\nMarkov\n*\nSouth\n1st Brigade\nSamur\n*"), both);
    assert_eq!(rows("Tuesday\nNorth\nunit,type,figs\nMarkov\n*\nSouth\nunit,type,figs\nSamur\n*"), both);
    assert_eq!(rows("unit,type,figs\nSide: North\nCommand: Markov\n*\nArmy: South\nBattalion: Samur\n*"), both);
    assert_eq!(rows("command,unit,type,figs\nNorth\nMarkov,*\nSouth\nSamur,*"), both);
    assert_eq!(rows("side,command,unit,type,figs\nNorth\n,Markov\n,,*\nSouth,Samur\n,,*"), both);
    assert_eq!(
        rows("unit,type,figs\nWhites\n*\nThe Red Army\n*"),
        ["Whites/Whites: 8", "The Red Army/The Red Army: 8"]
    );
}

#[test]
fn a_heading_that_could_be_two_things_is_a_fault() {
    assert_eq!(
        faults("unit,type,figs\nNorth\na,inf,8\nSouth\nb,inf,8"),
        "roster, rows 2 and 4: a heading could be a side or a command: `North` and `South`. \
         Answer with --word North=side --word South=side"
    );
    assert_fault("unit,type,figs\nNORTH\nMarkov\na,inf,8\nSOUTH\nb,inf,8", 5, "could be a side or a command");
    assert_fault("unit,type,figs\nReds\n1st Company,inf,8\n2nd Company\nMG,mg,2", 4, "could be a unit or a heading");
    assert_fault("unit,type,figs\nReds\na,inf,8\nMarkov Regiment,,32\nb,inf,8", 4, "could be a unit or a heading");
}

#[test]
fn commands_of_one_name_stay_apart_under_different_formations() {
    let roster = "side,brigade,battalion,type,figs\nA,1st,I,inf,8\n,2nd,I,inf,8\nB,1st,I,inf,8\nA,1st,I,mg,2";
    assert_eq!(read("totw", roster, &["in"]), ["A/I, 1st: I", "A/I, 1st: I", "A/I, 2nd: C", "B/I, 1st: D"]);
}

#[test]
fn a_commands_own_columns_go_to_the_command() {
    let roster = "side,command,type,figs,order,blind\nA,K,inf,8,Attack,b\n,,inf,8,,";
    assert!(
        import("totw", roster).file.scenario.forces.starts_with("add command K side=a name=K blind=B order=attack")
    );
    assert_fault(&format!("{roster}\n,,inf,8,hold,"), 4, "both `attack` and `hold`");
}

#[test]
fn a_title_with_two_meanings_is_settled_by_what_is_under_it() {
    let fields = ["formation", "training"];
    assert_eq!(
        read("totw", "side,formation,type,figs,class\nA,Markov,inf,8,Militia", &fields),
        ["A/Markov: line militia"]
    );
    assert_eq!(
        read("totw", "side,formation,type,figs,class\nA,Column,inf,8,Sailors", &fields),
        ["A/A: column drilled"]
    );
}

#[test]
fn a_missing_type_comes_from_the_name_or_is_a_fault() {
    assert_eq!(read("totw", "side,unit,figs\nA,MG Platoon,2", &["type"]), ["A/A: mg"]);
    assert_fault("side,unit,figs\nA,Sotnia,8", 2, "it has no type");
}

#[test]
fn totals_are_told_from_units() {
    let roster = "side,unit,type,figs\nA,Total War Company,inf,8\nA,b,inf,6\n,A subtotal,,14\n,,,14";
    assert_eq!(read("totw", roster, &["name"]), ["A/A: Total War Company", "A/A: b"]);
    assert_fault("side,unit,type,figs\nA,a,inf,8\n,,,6", 3, "could be a unit or a total");
}

#[test]
fn doubtful_cells_are_faults_of_their_rows() {
    for (strength, cause) in [
        ("6/8", "not a whole number"),
        ("7.5", "not a whole number"),
        ("-3", "not a whole number"),
        ("NaN", "not a whole number"),
        ("=4+4", "not a whole number"),
        ("1.000", "not a whole number"),
        ("#DIV/0!", "an error"),
        ("0", "its strength is 0"),
    ] {
        assert_fault(&format!("{TITLES}A,K,a,inf,{strength},,"), 2, cause);
    }
    assert_fault("side,unit,type,figs,men\nA,a,inf,8,120", 1, "could be the strength: `figs` and `men`");
    assert_fault(&format!("{TITLES}A,K,a,inf,8,,\nB,K,a,inf,8,,\nC,K,a,inf,8,,"), 4, "no room for the side: `C`");
    assert_fault(&format!("{TITLES},K,a,inf,8,,\nB,K,a,inf,8,,"), 2, "no side is named");
}

#[test]
fn the_validators_faults_come_back_to_their_rows() {
    let faults = super::attempt("tin", "side,type,traits\nA,gun,shield\n\nA,3 x infantry,shield").err().unwrap();
    assert_eq!(faults.lines().count(), 1);
    assert!(faults.starts_with("roster, row 4: only a gun"), "{faults}");
    assert_fault("id,side,type,figs\nx,A,inf,8\nX,A,inf,8", 3, "the id `X` is taken");
}

#[test]
fn a_strength_that_is_left_out_is_remarked_on() {
    let remarks = import("tin", "side,type,figs\nA,cav,n/a").remarks;
    assert_eq!(remarks[1], "roster, row 2: no strength is given, so it has the usual one: `cav`");
}

#[test]
fn every_tabletop_system_takes_a_roster() {
    assert_eq!(
        read("tin", "side,command,type\nA,K,Cav\n,,howitzer", &["type", "strength"]),
        ["A/K: cavalry 4", "A/K: gun 4"]
    );
    let simon = "side,type,special\nA,heavy tank,\nB,AT gun,\nB,infantry,heavy weapons";
    assert_eq!(read("simon", simon, &["type", "heavy-weapons"]), ["A: tank no", "B: anti-tank no", "B: infantry yes"]);
    let mud = import("mud", "side,name,type,men,status\nA,Sgt Hill,Big Man,,3\nA,Bombers,,8,").file.scenario.forces;
    assert_eq!(
        mud,
        "add leader B-leader1 side=a name=\"Sgt Hill\" level=3\nadd unit B1 side=a name=Bombers strength=8"
    );
    assert!(super::attempt("peninsular", PLAIN).err().unwrap().contains("not a tabletop game"));
}

#[test]
fn a_total_that_differs_from_ours_is_a_warning() {
    let remarks = import("totw", "side,unit,type,figs\nA,a,inf,8\nA,b,inf,6\nTotal,,,15").remarks;
    assert_eq!(remarks[1], "roster, row 4: warning: the total is 15, but ours is 14");
}

#[test]
fn a_long_note_does_not_change_the_separator() {
    assert_eq!(
        read("custom", include_str!("rosters/note-splits-csv.csv"), &["name", "strength"]),
        ["Red: Alpha 8", "Red: Beta 6"]
    );
}

#[test]
fn regiments_with_a_row_each_are_the_units() {
    assert_eq!(
        read("custom", include_str!("rosters/regiment-is-the-unit.csv"), &["name", "strength"]),
        ["North/Lake Brigade: 2nd Lakes 12", "North/Lake Brigade: 6th Lakes 14", "South/Pine Brigade: 1st Coast 10"]
    );
}

#[test]
fn a_brigades_own_troops_stand_under_it() {
    assert_eq!(
        read("totw", include_str!("rosters/higher-level-units.csv"), &["name"]),
        [
            "North/1st Battalion, 1st Brigade: A Company",
            "North/1st Battalion, 1st Brigade: B Company",
            "North/1st Brigade: Brigade MG",
            "North/1st Battalion, 2nd Brigade: A Company",
            "North/1st Division: Divisional Guns",
            "South/1st Battalion, 4th Brigade: A Company"
        ]
    );
}

#[test]
fn countries_and_bases_count_where_nothing_else_gives_the_same() {
    assert_eq!(
        read("custom", include_str!("rosters/country-bases.csv"), &["strength"]),
        ["Northland: 3", "Southland: 4"]
    );
    assert_eq!(read("custom", "side,country,unit,bases,figs\nA,Northland,a,3,12", &["strength"]), ["A: 12"]);
    assert_fault("side,unit,type,bases,per base\nA,a,inf,4,3", 1, "`bases` and `per base`");
}

#[test]
fn a_leader_may_be_abbreviated_and_a_number_may_have_a_footnote() {
    let roster = include_str!("rosters/ldr-footnote.csv");
    assert_eq!(read("custom", roster, &["name", "strength"]), ["North: Baker 2", "South: Clark 4"]);
    assert!(import("custom", roster).file.scenario.forces.starts_with("add leader N-leader1 side=north name=Adams"));
}

#[test]
fn a_type_is_found_among_other_words_and_that_is_said() {
    let roster = include_str!("rosters/described-types.csv");
    assert_eq!(
        read("totw", roster, &["type", "strength"]),
        ["Whites/Whites: cavalry 7", "Whites/Whites: cavalry 8", "Reds/Reds: aircraft 1"]
    );
    assert!(import("totw", roster).remarks[1].ends_with("`Steppe cavalry=cavalry`"));
}

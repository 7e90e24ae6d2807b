//! This machine's addresses on the local network, read from its interfaces.

use std::net::{IpAddr, Ipv4Addr};

use itertools::Itertools;

/// How the names of the bridges of containers and virtual machines start.
const VIRTUAL: [&str; 7] = ["docker", "br-", "virbr", "veth", "vmnet", "vbox", "vmware"];

/// Those that a phone is likeliest to reach come first.
pub fn addresses() -> Vec<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces.filter(|interface| !interface.is_p2p()).sorted_by_key(|interface| !interface.is_oper_up());
    likeliest_first(usable.filter_map(|interface| match interface.ip() {
        IpAddr::V4(address) => Some((interface.name, address)),
        IpAddr::V6(_) => None,
    }))
}

/// Orders interfaces, given by name and address: real ones first, and among them those of a home router.
pub fn likeliest_first(interfaces: impl IntoIterator<Item = (String, Ipv4Addr)>) -> Vec<Ipv4Addr> {
    let reachable = interfaces.into_iter().filter(|(_, address)| !address.is_loopback() && !address.is_unspecified());
    let ranked = reachable.sorted_by_key(|(name, address)| {
        let is_virtual = VIRTUAL.iter().any(|start| name.to_lowercase().starts_with(start));
        (is_virtual, address.is_link_local(), !address.is_private(), !matches!(address.octets(), [192, 168, ..]))
    });
    ranked.map(|(_, address)| address).unique().collect()
}

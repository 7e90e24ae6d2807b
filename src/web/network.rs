//! This machine's addresses on the local network, read from its interfaces.

use std::net::{IpAddr, Ipv4Addr};

use itertools::Itertools;

/// What the names of the adapters of containers, virtual machines and tunnels hold, on any system.
const VIRTUAL: [&str; 14] = [
    "docker",
    "br-",
    "virbr",
    "veth",
    "vmnet",
    "vbox",
    "vmware",
    "virtual",
    "hyper-v",
    "wsl",
    "bluetooth",
    "vpn",
    "utun",
    "bridge",
];
/// VirtualBox's own network, whose adapter Windows calls just "Ethernet 2".
const HOST_ONLY: [u8; 3] = [192, 168, 56];

/// Those that a phone is likeliest to reach come first.
pub fn addresses() -> Vec<Ipv4Addr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let usable = interfaces.filter(|interface| !interface.is_p2p());
    likeliest_first(usable.filter_map(|interface| match interface.ip() {
        IpAddr::V4(address) => Some((interface.name.clone(), address, interface.is_oper_up())),
        IpAddr::V6(_) => None,
    }))
}

/// Orders interfaces, given by name, address and whether they are up: live and real ones first, and among them those of a home router.
pub fn likeliest_first(interfaces: impl IntoIterator<Item = (String, Ipv4Addr, bool)>) -> Vec<Ipv4Addr> {
    let reachable =
        interfaces.into_iter().filter(|(_, address, _)| !address.is_loopback() && !address.is_unspecified());
    let ranked = reachable.sorted_by_key(|(name, address, is_up)| {
        let is_virtual =
            VIRTUAL.iter().any(|part| name.to_lowercase().contains(part)) || address.octets().starts_with(&HOST_ONLY);
        (
            !is_up,
            is_virtual,
            address.is_link_local(),
            !address.is_private(),
            !matches!(address.octets(), [192, 168, ..]),
        )
    });
    ranked.map(|(_, address, _)| address).unique().collect()
}

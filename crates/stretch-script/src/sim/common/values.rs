//! A scene's lists, as Rapier's values in this dimension.

use super::rapier::{DIM, Group, InteractionGroups, Vector};
use crate::error::{Fault, Result, within};
use crate::scene::{Coords, GroupsTable};

pub fn vector(field: &'static str, coords: &Coords) -> Result<Vector> {
    match <[f32; DIM]>::try_from(&coords[..]) {
        Ok(parts) if parts.iter().all(|x| x.abs() <= 1e15) => Ok(parts.into()),
        _ => {
            let fault = Fault::invalid(field, coords, format!("{DIM} finite numbers in {DIM}D"));
            Err(match coords.len() {
                other @ (2 | 3) if other != DIM => {
                    fault.hint(format!("did you mean `dim = {other}`?"))
                }
                _ => fault,
            })
        }
    }
}

pub fn optional(field: &'static str, coords: &Option<Coords>) -> Result<Option<Vector>> {
    coords.as_ref().map(|coords| vector(field, coords)).transpose()
}

/// A list of `least` points or more.
pub fn points(field: &'static str, list: &[Coords], least: usize) -> Result<Vec<Vector>> {
    if list.len() < least {
        return Err(Fault::invalid(field, list, format!("at least {least} points")));
    }
    list.iter().map(|coords| vector(field, coords)).collect()
}

/// A list of faces or cells with `N` corners.
pub fn indices<const N: usize>(field: &'static str, list: &[Vec<u32>]) -> Result<Vec<[u32; N]>> {
    let corners = |item: &Vec<u32>| {
        item[..].try_into().map_err(|_| Fault::invalid(field, item, format!("{N} indices each")))
    };
    list.iter().map(corners).collect()
}

pub fn direction(field: &'static str, coords: &Coords) -> Result<Vector> {
    let zero = || Fault::invalid(field, coords, "a direction, not zero");
    vector(field, coords)?.try_normalize().ok_or_else(zero)
}

pub fn size(field: &'static str, value: f32) -> Result<f32> {
    within(field, value, 1e-6, 1e6)
}

pub fn sizes<const N: usize>(field: &'static str, coords: &Coords) -> Result<[f32; N]> {
    coords.iter().try_for_each(|&value| size(field, value).map(drop))?;
    coords[..].try_into().map_err(|_| Fault::invalid(field, coords, format!("{N} lengths")))
}

pub fn groups(table: &GroupsTable) -> Result<InteractionGroups> {
    let [memberships, filter] = table.masks()?.map(Group::from_bits_retain);
    Ok(InteractionGroups::all().with_memberships(memberships).with_filter(filter))
}

//! The units of measure, as a JavaScript table.

use pprof_format_native::profile::units::{COUNT, ENERGY, PREFIXES, Quantity, UNITS, WHOLE};

use super::NOTICE;

/// The largest prefix that energy is shown with.
const KILO: usize = WHOLE + 1;

const TYPES: &str = "\
/**
 * @typedef {object} Unit
 * @property {'time' | 'size' | 'energy'} kind
 * @property {number} size In the smallest unit of its kind.
 * @property {string} symbol What values are shown with. It is empty if they are never shown in this unit.
 * @property {string[]} spellings In the singular. Case matters only in those that have a capital.
 */";

/// The text of `js/generated/units.js`.
pub fn table() -> String {
    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n\n{TYPES}\n");
    emit!(out, "/** Those of one kind are in rising order. @type {{Unit[]}} */\nconst UNITS = [");
    for unit in UNITS {
        let kind = if unit.quantity == Quantity::Time { "time" } else { "size" };
        row(&mut out, kind, unit.size, unit.shown_as.unwrap_or_default(), unit.spellings);
    }
    for prefix in &PREFIXES[..=KILO] {
        let name = format!("{}{}", prefix.name, ENERGY.name);
        let symbol = format!("{}{}", prefix.symbol, ENERGY.symbols[0]);
        row(&mut out, "energy", prefix.size, &symbol.replace('u', "µ"), &[&symbol, &name]);
    }
    emit!(out, "]\n");

    emit!(
        out,
        "/** The units of counts that have fractions, and how many decimal places each stands for. */"
    );
    emit!(out, "const FRACTIONS = new Map([");
    for prefix in &PREFIXES[..WHOLE] {
        let places = (PREFIXES[WHOLE].size / prefix.size).ilog10();
        emit!(out, "  ['{}{}', {places}],", prefix.name, COUNT.name);
    }
    emit!(out, "])\n\nmodule.exports = {{ FRACTIONS, UNITS }}");
    out
}

fn row(out: &mut String, kind: &str, size: i128, symbol: &str, spellings: &[&str]) {
    assert!(size as f64 as i128 == size, "a double cannot hold the size of {}", spellings[0]);
    let spellings = spellings.join("', '");
    emit!(out, "  {{ kind: '{kind}', size: {size}, symbol: '{symbol}', spellings: ['{spellings}'] }},");
}

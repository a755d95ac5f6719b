// The two sides of a trait.

/** The fields that name both sides, and tell whether to veil them. */
export const SIDES = "says denies saysHarm deniesHarm";

export const sideOf = (trait, holds = trait.holds) => (holds ? trait.says : trait.denies);
export const harmOf = (trait, holds) => (holds ? trait.saysHarm : trait.deniesHarm);

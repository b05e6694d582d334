/** A branch, select or call in the imported code. Profiles key their counts by site. */
export interface Site {
  function: string;
  /** Index among the imported function's sites. Unaffected when LLVM splits an edge to insert a counter. */
  index: number;
}

/** One outcome of a site. `arm` is a successor or select operand index, or the text of a profiled value. */
export interface Outcome {
  site: Site;
  arm: number | string;
}

/** The origins of one site of a changed function. */
export interface SiteOrigins {
  site: Site | null;
  /** One entry per successor edge, if the site is a multiway terminator. */
  edges: readonly (readonly Outcome[] | null)[];
}

/** Maps a changed function back to the imported code, so that any profile can be applied to it. */
export interface FunctionOrigins {
  /** The fraction of the imported function's calls that still enter this function. */
  entryFraction: number;
  /** In layout order. */
  sites: readonly SiteOrigins[];
}

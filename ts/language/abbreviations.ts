/** From "mr mister, dr doctor|drive": each short form and the ways to say it. */
function table(entries: string): ReadonlyMap<string, string[]> {
  return new Map(
    entries.split(', ').map((entry) => {
      const space = entry.indexOf(' ');
      return [entry.slice(0, space), entry.slice(space + 1).split('|')];
    }),
  );
}

/** These stand before a name or more words, so their period never ends a sentence. */
export const TITLES = table(
  'mr mister, mrs mrs, ms ms, messrs messrs, prof professor, capt captain, lt lieutenant, ' +
    'sgt sergeant, mt mount, vs versus, e.g e. g.|for example, i.e i. e.|that is',
);

/** A title before a name, a kind of place after one. */
export const TITLES_OR_PLACES = table('dr doctor|drive, st saint|street');

export const SHORT_FORMS = table(
  'jr junior, sr senior, ave avenue|ave, rd road, blvd boulevard, dept department, ltd limited, ' +
    'inc incorporated|inc, etc etc, approx approximately, feb february, aug august, ' +
    'sept september, oct october, nov november, dec december|dec, tues tuesday, thurs thursday',
);

/** Words in their own right, which are short forms only with a capital and a period. */
export const TITLES_WITH_PERIOD = table(
  'gen general, col colonel, rev reverend, gov governor, sen senator, pres president, ft fort',
);

/** The same, before a number. */
export const BEFORE_NUMBER = table(
  'no number, p page, pp pages, ch chapter, fig figure, vol volume, ' +
    'jan january, mar march, apr april, jun june, jul july, sep september',
);

/** After a number: the singular, then the plural. */
export const UNITS = table(
  'mm millimeter|millimeters, cm centimeter|centimeters, m meter|meters, km kilometer|kilometers, ' +
    'mg milligram|milligrams, g gram|grams, kg kilogram|kilograms, ml milliliter|milliliters, ' +
    'ft foot|feet, yd yard|yards, mi mile|miles, oz ounce|ounces, lb pound|pounds, ' +
    'lbs pound|pounds, tsp teaspoon|teaspoons, tbsp tablespoon|tablespoons, ' +
    'sec second|seconds, min minute|minutes, hr hour|hours, hrs hour|hours, ' +
    'mph mile per hour|miles per hour, am a. m.|a. m., pm p. m.|p. m.',
);

export const SYMBOLS = table(
  '& and, + plus|and, × times, ÷ divided by, = equals|is, @ at, % percent, ° degrees|degree',
);

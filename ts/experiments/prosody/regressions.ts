import { CORRELATIONS, type Correlations } from '../../prosody/baseline.js';
import { MEASURES, type Measures } from '../../prosody/measures.js';
import { crossValidate, enter, type Predictors, stepwise } from '../../stats/regression.js';
import { mean } from '../../stats/summary.js';
import type { Test, TestScores } from './students.js';

export interface Student {
  speaker: string;
  sentences: number;
  normative: Measures;
  /** Null without narrations. */
  correlational: Correlations | null;
  scores: TestScores;
}

export type PredictorSet = 'normative' | 'correlational' | 'pretest' | 'normative + pretest';

/** A row of regressions.csv. */
export interface StudyRegression {
  /** A column of the students' table, or such a column's gain. */
  outcome: string;
  predictors: PredictorSet;
  method: 'enter' | 'stepwise';
  /** Whether it has the higher adjusted R² of the two methods: the one that the paper reports. */
  best: boolean;
  students: number;
  rSquared: number | null;
  adjustedRSquared: number | null;
  crossValidatedRSquared: number | null;
  /** The predictors that were kept, in order of entry. */
  entered: string | null;
  /** Stepwise only: each entry and removal, with its p value. */
  steps: string | null;
  equation: string | null;
}

/** The regressions of one outcome, all on the same students. */
export interface Analysis {
  outcome: string;
  actual: number[];
  /** Ratings that too few students have. */
  unused: string[];
  fits: (StudyRegression & { predictions: number[] | null })[];
}

/** A rating that a student lacks takes the others' mean. One that most of them lack is dropped. */
function ratingColumns<Name extends string>(
  names: readonly Name[],
  ratings: readonly Record<Name, number | null>[],
): Predictors {
  const columns = names.flatMap((name) => {
    const known = ratings.flatMap((rating) => rating[name] ?? []);
    if (known.length <= ratings.length / 2) return [];
    const usual = mean(known)!;
    return [[name, ratings.map((rating) => rating[name] ?? usual)]];
  });
  return Object.fromEntries(columns);
}

function predictorSets(students: Student[], pretest?: string): [PredictorSet, Predictors][] {
  const normative = ratingColumns(
    MEASURES,
    students.map((student) => student.normative),
  );
  const sets: [PredictorSet, Predictors][] = [['normative', normative]];
  const correlational = students.flatMap((student) => student.correlational ?? []);
  if (correlational.length > 0) {
    sets.push(['correlational', ratingColumns(CORRELATIONS, correlational)]);
  }
  if (pretest !== undefined) {
    const earlier = { pretest: students.map(({ scores }) => scores[pretest]!) };
    sets.push(['pretest', earlier], ['normative + pretest', { ...earlier, ...normative }]);
  }
  return sets;
}

function fitBothWays(
  outcome: string,
  actual: number[],
  [predictors, columns]: [PredictorSet, Predictors],
): Analysis['fits'] {
  const fits = { enter: enter(columns, actual), stepwise: stepwise(columns, actual) };
  const adjusted = (method: keyof typeof fits): number =>
    fits[method]?.adjustedRSquared ?? -Infinity;
  const better = adjusted('stepwise') > adjusted('enter') ? 'stepwise' : 'enter';
  const steps = fits.stepwise?.steps.map(
    ({ action, predictor, p }) => `${predictor} ${action} (p ${p.toPrecision(2)})`,
  );
  return (['enter', 'stepwise'] as const).map((method) => {
    const fit = fits[method];
    const validated = fit && crossValidate({ enter, stepwise }[method], columns, actual);
    const terms = fit?.predictors.map(
      (name, at) => `${fit.coefficients[at].toPrecision(6)} ${name}`,
    );
    return {
      outcome,
      predictors,
      method,
      best: method === better,
      students: actual.length,
      rSquared: fit?.rSquared ?? null,
      adjustedRSquared: fit?.adjustedRSquared ?? null,
      crossValidatedRSquared: validated?.rSquared ?? null,
      entered: fit?.predictors.join(', ') || null,
      steps: (method === 'stepwise' && steps?.join(', ')) || null,
      equation:
        fit &&
        [`y = ${fit.intercept.toPrecision(6)}`, ...terms!].join(' + ').replaceAll('+ -', '- '),
      predictions: validated?.predictions ?? null,
    };
  });
}

/** Those with every score and rating that a test's regressions need. */
export function completeCases(students: readonly Student[], { outcome, pretest }: Test): Student[] {
  return students.filter(
    ({ normative, correlational, scores }) =>
      normative.weight > 0 &&
      correlational?.weight !== 0 &&
      scores[outcome] !== null &&
      scores[pretest ?? outcome] !== null,
  );
}

/** Predicts a test's outcome, and its gain over the pretest if it has one. */
export function analyse(everyone: readonly Student[], test: Test): Analysis[] {
  const { outcome, pretest } = test;
  const students = completeCases(everyone, test);
  const sets = predictorSets(students, pretest);
  const used = sets.flatMap(([, columns]) => Object.keys(columns));
  const ratings = [...MEASURES, ...(students[0].correlational ? CORRELATIONS : [])];
  const unused = ratings.filter((name) => !used.includes(name));
  const analysis = (name: string, valueOf: (scores: TestScores) => number): Analysis => {
    const actual = students.map(({ scores }) => valueOf(scores));
    return {
      outcome: name,
      actual,
      unused,
      fits: sets.flatMap((set) => fitBothWays(name, actual, set)),
    };
  };
  const posttest = analysis(outcome, (scores) => scores[outcome]!);
  if (pretest === undefined) return [posttest];
  return [posttest, analysis(`${outcome} gain`, (scores) => scores[outcome]! - scores[pretest]!)];
}

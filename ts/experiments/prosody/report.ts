import { MEASURES } from '../../prosody/measures.js';
import { chart, COLOURS } from '../../report/chart.js';
import { type Column, decimal, headline, type Html, html, page, table } from '../../report/page.js';
import { correlation } from '../../stats/correlation.js';
import type { Analysis, PredictorSet, Student } from './regressions.js';
import type { Test } from './students.js';

type Fit = Analysis['fits'][number];

export interface Findings {
  students: Student[];
  tests: Test[];
  analyses: Analysis[];
  note?: string;
}

const MEANINGS: Record<(typeof MEASURES)[number], string> = {
  avgLogLikelihood: 'Average log-likelihood',
  avgZScore: 'Average z-score',
  rmse: 'Root mean squared error',
  mae: 'Mean absolute error',
  phoneDurationCorrelation: 'Correlation of phone durations',
  wordDurationCorrelation: 'Correlation of word durations',
  avgWordCorrelation: 'Average correlation within words',
};

const bestFit = ({ fits }: Analysis, set: PredictorSet): Fit | undefined =>
  fits.find(({ predictors, best }) => predictors === set && best);

const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);

function comparison(caption: string, analyses: Analysis[], sets: PredictorSet[]): Html {
  const columns = sets.map((set): Column<Analysis> => ({
    heading: capitalised(set),
    cell: (analysis) => {
      const fit = bestFit(analysis, set);
      return html`<b>${decimal(fit?.adjustedRSquared, 3)}</b><br />
        <span class="note">(${decimal(fit?.crossValidatedRSquared, 3)})</span>`;
    },
  }));
  return table(caption, analyses, [
    { heading: 'Outcome', cell: ({ outcome }) => outcome },
    { heading: 'Students', cell: ({ actual }) => actual.length },
    ...columns,
  ]);
}

function fitChart(analysis: Analysis): Promise<Html> {
  const fits = analysis.fits.filter(({ best }) => best);
  const values = fits.flatMap((fit) => [
    fit.adjustedRSquared ?? 0,
    fit.crossValidatedRSquared ?? 0,
  ]);
  const dots = { y: 'predictors', r: 5 };
  return chart(`R² for ${analysis.outcome}: adjusted (●) and cross-validated (◇)`, (plot) => ({
    height: 55 + 32 * fits.length,
    marginLeft: 140,
    marginBottom: 40,
    x: { label: 'R²', domain: [Math.min(0, ...values), 1], grid: true, ticks: 5, nice: true },
    y: { label: null, domain: fits.map(({ predictors }) => predictors) },
    marks: [
      plot.ruleX([0]),
      plot.dot(fits, { ...dots, x: 'adjustedRSquared', fill: COLOURS[0] }),
      plot.dot(fits, {
        ...dots,
        x: 'crossValidatedRSquared',
        stroke: COLOURS[1],
        symbol: 'diamond2',
      }),
    ],
  }));
}

async function scatter(analysis: Analysis): Promise<Html | null> {
  const { outcome, actual } = analysis;
  const predictions = bestFit(analysis, 'normative')?.predictions;
  if (!predictions) return null;
  const all = [...actual, ...predictions];
  const domain = [Math.min(...all), Math.max(...all)];
  const caption = `Each student’s score for ${outcome}, and its cross-validated prediction from normative ratings`;
  return chart(caption, (plot) => ({
    marginBottom: 40,
    marginTop: 30,
    inset: 8,
    x: { label: 'predicted', domain, grid: true, ticks: 6 },
    y: { label: 'actual', domain, grid: true, ticks: 6 },
    marks: [
      plot.line(domain, { x: (value) => value, y: (value) => value, strokeDasharray: '4 4' }),
      plot.dot(actual, { x: predictions, y: actual, r: 4, fill: COLOURS[0], fillOpacity: 0.7 }),
    ],
  }));
}

function entryOrder(analyses: Analysis[]): Html {
  const fits = analyses
    .flatMap((analysis) => analysis.fits)
    .filter(({ method, predictors }) => method === 'stepwise' && predictors !== 'pretest');
  return table('The steps of each stepwise regression', fits, [
    { heading: 'Regression', cell: (fit) => `${fit.outcome}, from ${fit.predictors}` },
    { heading: 'Steps', cell: ({ steps }) => steps ?? 'nothing entered', text: true },
  ]);
}

function singleMeasures({ students, tests }: Findings): Html {
  const columns = tests.map(({ outcome }): Column<(typeof MEASURES)[number]> => ({
    heading: outcome,
    cell: (name) =>
      decimal(
        correlation(
          students.map(({ normative }) => normative[name]),
          students.map(({ scores }) => scores[outcome]),
        ),
      ),
  }));
  return table('Correlation of each measure with each outcome, across students', MEASURES, [
    { heading: 'Measure', cell: (name) => MEANINGS[name] },
    ...columns,
  ]);
}

export async function studyReport(findings: Findings): Promise<string> {
  const { students, tests, analyses, note } = findings;
  const has = (set: PredictorSet): boolean => analyses.some((each) => bestFit(each, set));
  const posttests = analyses.filter((each) =>
    tests.some(({ outcome }) => outcome === each.outcome),
  );
  const charts = await Promise.all(posttests.flatMap((each) => [fitChart(each), scatter(each)]));
  const figures = posttests.map((analysis) => ({
    value: decimal(bestFit(analysis, 'normative')?.crossValidatedRSquared),
    label: `cross-validated R² for ${analysis.outcome}, from normative ratings alone`,
  }));
  const rated = students.filter(({ normative }) => normative.weight > 0);
  const sentences = rated.reduce((total, student) => total + student.sentences, 0);
  const methods: PredictorSet[] = has('correlational')
    ? ['normative', 'correlational']
    : ['normative'];
  const unused = [...new Set(analyses.flatMap((analysis) => analysis.unused))];
  const body = html`<p>
      How well ratings of oral reading predict test scores, by the method of Duong and Mostow.
      <b>Normative</b> ratings set each phone’s duration against norms from fluent adults.
      <b>Correlational</b> ratings compare word times with one narration of the same text.
    </p>
    ${note && html`<p class="note">${note}</p>`}
    ${headline([{ value: rated.length, label: `students, in ${sentences} sentences` }, ...figures])}
    <h2>Ratings as predictors</h2>
    <p>
      In bold is the higher adjusted R² of two regressions, “enter” and stepwise, as in the paper.
      The better of two fits flatters, so its cross-validated R² follows in brackets. Below zero, a
      fit predicts new students worse than the mean does.
    </p>
    ${comparison('Table 1. Each kind of rating alone', analyses, methods)}
    ${unused.length > 0 && html`<p class="note">Left out, since they are undefined for at least half of the students: ${unused.join(', ')}. A correlation is undefined where one side never varies, as the latencies of a narration without pauses.</p>`}
    ${!has('correlational') && html`<p class="note">No narrations were given, so there is no correlational baseline.</p>`}
    ${
      has('pretest') &&
      comparison('Table 2. The pretest, without and with normative ratings', analyses, [
        'pretest',
        'normative + pretest',
      ])
    }
    ${charts}
    <h2>Which ratings matter</h2>
    ${entryOrder(analyses)} ${singleMeasures(findings)}`;
  return page({ title: 'Prosody study', body });
}

import type { Command } from 'commander';
import {
  type Cell,
  inspectModel,
  type ModelSummary,
  type NodeSummary,
  type TreeSummary,
} from '../index.js';
import { option } from './options.js';
import { print } from './print.js';
import { command } from './program.js';

/** A longer list is only counted; --json has all of it. */
const LONGEST_LIST = 60;

const brief = (value: unknown): string =>
  typeof value === 'number' && !Number.isInteger(value)
    ? `${Number(value.toPrecision(3))}`
    : `${(value as Cell) ?? '-'}`;

const isPlain = (value: unknown): boolean => typeof value !== 'object' || value === null;

function factLines(facts: object, indent = '  '): string[] {
  return Object.entries(facts).flatMap(([name, value]) => {
    if (isPlain(value)) return `${indent}${name}: ${brief(value)}`;
    if (!Array.isArray(value)) return [`${indent}${name}:`, ...factLines(value, `${indent}  `)];
    const listed = value.length <= LONGEST_LIST && value.every(isPlain);
    return `${indent}${name}: ${listed ? value.map(brief).join(' ') : `${value.length} entries`}`;
  });
}

function nodeLines(node: NodeSummary, label: string, indent: string, unit: string): string[] {
  const { count, norm, deviation, split } = node;
  const line = `${indent}${label}${norm.toFixed(3)} ± ${deviation.toFixed(3)} ${unit} (${count})`;
  if (!split) return [line];
  return [
    `${line}  ${split.question}?`,
    ...nodeLines(split.yes, 'yes: ', `${indent}  `, unit),
    ...nodeLines(split.no, 'no:  ', `${indent}  `, unit),
  ];
}

function treeLines({
  attribute,
  unit,
  leaves,
  baselineError,
  features,
  top,
}: TreeSummary): string[] {
  return [
    '',
    `${attribute}: ${leaves} leaves from ${top.count} instances`,
    `  features in order of entry, with the held-out error (${baselineError.toFixed(4)} ${unit} with none):`,
    ...features.map(({ name, error }) => `    ${error.toFixed(4)}  ${name}`),
    '  the top of the tree, as mean ± deviation (instances):',
    ...nodeLines(top, '', '    ', unit),
  ];
}

function readable({
  kind,
  id,
  formatVersion,
  parameters,
  facts,
  trees = [],
}: ModelSummary): string {
  return [
    `${kind} model ${id}`,
    ...factLines({ formatVersion, ...(parameters > 0 && { parameters }), ...facts }),
    ...trees.flatMap(treeLines),
  ].join('\n');
}

export function addInspect(parent: Command): void {
  command(parent, 'inspect', 'show what a model file holds, and what it was built on', [
    'hornbook inspect norms.model',
  ])
    .argument('<model>', 'a model file of any kind')
    .addOption(option.json())
    .action(async (path: string, options: { json?: boolean }) => {
      print(await inspectModel(path), options, readable);
    });
}

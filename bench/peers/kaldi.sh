#!/usr/bin/env bash
# One step of the letter paper's recipe in Kaldi, run in the folder that kaldi.mts prepared:
# 39 features, three-state monophones, 16 Gaussians a state. Usage: kaldi.sh STEP
set -euo pipefail
# OpenBLAS chooses its own fastest kernels.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export LC_ALL=C OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 MKL_NUM_THREADS=1

mfcc() { # SET OUTPUT [OPTION...]
  compute-mfcc-feats --subtract-mean=true "${@:3}" "scp:$1.scp" ark:- | add-deltas ark:- "ark:$2"
}
estimate() { # OUTPUT [OPTION...]
  gmm-acc-stats-ali model ark:train.feats ark:ali stats
  gmm-est --remove-low-count-gaussians=false --min-gaussian-occupancy=3 "${@:2}" model stats "$1"
}

prepare() {
  for name in lexicon lexicon-marked loop; do
    fstcompile $name.txt | fstarcsort --sort_type=olabel >$name.fst
  done
  mfcc test test.feats --dither=0
}
unsaved_features() { mfcc train /dev/null --dither=0; }
features() { mfcc train train.feats --dither=0; }
graphs() { compile-train-graphs tree model lexicon.fst ark:train.text ark:graphs; }
align() {
  gmm-align-compiled --acoustic-scale=0.1 --self-loop-scale=0.1 --beam=10 --retry-beam=40 \
    model ark:graphs ark:train.feats ark:ali
}
reestimate() { estimate next-model; }
train() { # An even alignment, then four Viterbi passes at each size of mixture.
  gmm-init-mono --train-feats=ark:train.feats topo 39 model tree
  graphs
  align-equal-compiled ark:graphs ark:train.feats ark:ali
  estimate model --write-occs=occs
  states=$(gmm-info model | awk '$3 == "pdfs" { print $4 }')
  for size in 1 2 4 8 16; do
    gmm-mixup --mix-up=$((size * states)) --power=0 --min-count=0 --perturb-factor=0.2 \
      model occs model
    for _ in 1 2 3 4; do
      align
      estimate model --write-occs=occs
    done
  done
}
loop_graph() {
  compile-graph --read-disambig-syms=markers tree model lexicon-marked.fst loop.fst graph.fst
}
decode() { gmm-decode-faster --acoustic-scale=0.1 --beam=16 model graph.fst ark:test.feats ark,t:hyp; }
word_errors() { compute-wer --text --mode=all ark:test.text ark:hyp; }

"$1"

"""Grows one LightGBM tree on one thread, and prints its CPU seconds and errors as JSON.

Usage: lightgbm-tree.py FOLDER CATEGORICAL_COLUMNS MIN_LEAF_ROWS
FOLDER holds train.u8 and test.u8 (column after column) and train.f64 and test.f64 (the targets).
"""

import json
import sys
import time

import lightgbm
import numpy

folder, categorical, min_leaf_rows = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])


def read(name):
    target = numpy.fromfile(f"{folder}/{name}.f64")
    columns = numpy.fromfile(f"{folder}/{name}.u8", numpy.uint8).reshape(-1, len(target))
    return numpy.ascontiguousarray(columns.T, numpy.float32), target


settings = dict(
    objective="regression",
    num_leaves=131072,
    min_data_in_leaf=min_leaf_rows,
    min_data_per_group=min_leaf_rows,
    learning_rate=1,
    cat_smooth=0,
    cat_l2=0,
    max_cat_threshold=45,
    num_threads=1,
    verbose=-1,
)
train, test = read("train"), read("test")
start = time.process_time()
data = lightgbm.Dataset(*train, categorical_feature=list(range(categorical)))
tree = lightgbm.train(settings, data, num_boost_round=1, keep_training_booster=True)
seconds = time.process_time() - start


def error(rows, target):
    return numpy.sqrt(numpy.mean((tree.predict(rows) - target) ** 2))


print(json.dumps({"seconds": seconds, "error": error(*test), "trainingError": error(*train)}))

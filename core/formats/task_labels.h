#pragma once

#include "core/text/task.h"

namespace lexiscope {

// Normalises labels as they are read, so that a file gives the classes that its author meant.

/// Takes each label out of its list, as in ["positive"]. Throws if an example has several.
void keepSingleLabels(Dataset& task);
/// Replaces the labels 0, 1, 2 and so on with the comma-separated `names`.
void nameLabels(Dataset& task, const std::string& names);
/// Empties the labels that mark a missing value: NA and its like, and -1 beside classes from 0 to 2 or more.
void clearMissingLabels(Dataset& task);
/// Gives one spelling to labels of equal value, such as 1 and 1.0, and to those that Unicode counts as equivalent.
void unifySpellings(Dataset& task);
/// Rewrites the entity tags of any scheme as IOB2.
void rewriteAsIob2(Example& example);
/// Warns of labels that differ only in case, labels that look like ids, and tags that are only numbers.
void noteDoubtfulLabels(Dataset& task);

}  // namespace lexiscope

#pragma once

#include "core/lessons/findings.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

/// Two n-gram runs on a few lines, and two steps, of which the first claims that the longer history does better.
Json smallLesson();

/// The lesson with a few thousand words in place of each corpus, one seed, and a few steps of training.
Lesson shrunk(const Lesson& lesson);

/// Trains what the lesson lacks, in this process.
Preparation prepared(Workspace& workspace, const Lesson& lesson);

}  // namespace lexiscope::test

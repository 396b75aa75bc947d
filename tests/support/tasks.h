#pragma once

#include "core/formats/task_file.h"
#include "tests/support/samples.h"

namespace lexiscope::test {

/// In CoNLL columns: words of any topic, each labelled with the topic of the word before it, or "none".
std::string previousTopics(size_t sentences, uint64_t seed = 1);
/// As TSV: sentences of topicText, each labelled with its topic.
std::string labelledTopics(size_t sentences, uint64_t seed = 1);
/// As TSV: words such as "q3", and the same numbers backwards as "z3".
std::string mirroredPairs(size_t sentences, uint64_t seed = 1);
/// As TSV: two words of one topic.
std::string topicPairs(size_t pairs);

/// Reads text as if it were a file of that name.
Dataset datasetOf(const std::string& name, const std::string& text, const Json& given = Json::object());

/// A workspace with a small ELMo, named "elmo", to build on.
struct TaskLab : Lab {
    explicit TaskLab(bool needsBase = true) {
        if (needsBase)
            base = train(request({{"epochs", 1}, {"filters", 32}, {"validations", 1}, {"snapshots", 1}}, "elmo"));
    }

    Run base;

    /// A quick and repeatable run on examples that suit the model, unless some are given.
    RunRequest on(const std::string& model, const Json& settings = Json::object(),
                  const std::string& examples = {}) const;
    double last(const Run& run, const std::string& metric);
};

/// A workspace in which to tune small models of the topics.
struct TuningLab : Lab {
    /// Trains one the first time that it is asked for, and names it after its model.
    Run base(const std::string& model);
    /// A quick and repeatable run on one of those.
    RunRequest on(const std::string& baseModel, const std::string& examples, const Json& settings = Json::object());
};

}  // namespace lexiscope::test

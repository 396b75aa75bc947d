#pragma once

#include <memory>

#include "core/models/common/dense_vectors.h"
#include "core/queries/common/query.h"
#include "core/runs/train.h"
#include "tests/support/suite.h"

namespace lexiscope::test {

/// Sentences that each draw on one of four topics: fruit0 to fruit9, and likewise metal, river and tool.
std::string topicText(size_t sentences, uint64_t seed = 1);

/// What a lecturer might paste.
constexpr const char* fiveSentences =
    "The cat drinks milk.\nThe dog drinks water.\nThe cat chases the dog.\nA king rules the land.\nA queen rules the "
    "land.\n";

std::shared_ptr<DenseVectors> vectorsOf(const std::vector<std::pair<std::string, Vector>>& rows);
/// Words w0, w1, … with random vectors.
Tensors randomWeights(size_t words, size_t dimension, uint64_t seed);

/// The same text as other editors and systems would save it.
Strings savedVariants(const std::string& text);
std::string zipOf(const std::vector<std::pair<std::string, std::string>>& members);

/// A workspace with a small corpus beside it.
struct Lab {
    Scratch scratch;
    Workspace workspace{scratch / "workspace"};
    Path corpus = scratch.write("topics.txt", topicText(4000));

    /// A quick and repeatable run on the corpus.
    RunRequest request(const Json& settings = Json::object(), const std::string& model = "skipgram") const;
    Run train(const RunRequest& asked, const TrainingWatcher& watcher = {});
    /// With the model's own defaults, on one thread.
    Run trainOn(const std::string& text, const std::string& model, const Json& settings = Json::object());
    size_t fileCount() const;
};

/// Answers a query about some runs.
template <typename Query>
Query askAbout(Workspace& workspace, std::vector<Run> runs, Words arguments = {}, Json given = Json::object()) {
    ModelCache cache(workspace.folder());
    Request request{std::move(runs), std::move(arguments), std::move(given)};
    return *answer<Query>(cache, request);
}

}  // namespace lexiscope::test

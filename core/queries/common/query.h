#pragma once

// A query is one question about stored runs. It is a type that declares the question once and holds the answer:
//
//     static Signature signature();                  the command's name, arguments and options
//     explicit Query(QueryContext& context);         computes the answer
//     Report report(QueryContext& context) const;    the answer as JSON and as text
//
// The command, a card's cache key, "Copy as command" and the lessons' measures all derive from these.
// docs/adding-a-query.md works through an example.

#include "core/runs/model_cache.h"
#include "core/store/snapshots.h"

namespace lexiscope {

/// One use of a query.
struct Request {
    std::vector<Run> runs;
    Words arguments;              ///< The arguments that are not runs.
    Json given = Json::object();  ///< The options that were given. A list stands for an option that is repeated.
    /// Set by cards. The query then takes a worked example in place of missing input, and the nearest layer or snapshot
    /// in place of one that a run lacks. It writes these choices back, so that the request is one that the command
    /// accepts.
    bool exploring = false;
    Json revision;  ///< Whatever else the answer depends on, such as the progress of other runs. Only the key reads it.
};

struct Argument {
    std::string name;
    std::string help;
    bool required = true;
    bool repeats = false;

    bool namesRuns() const { return name == "RUN" || name == "OTHER"; }
};

struct Signature {
    std::string name;
    std::string help;
    std::vector<std::string_view> capabilities;  ///< A run needs one of these. If there are none, any run will do.
    std::vector<Argument> arguments;
    Declaration options;
    Declaration display;  ///< Options that only report() sees, so that a change of one needs no new answer.

    bool accepts(const Run& run) const;
    /// Two requests have the same key if they have the same answer.
    Json key(const Request& request) const;
    /// Returns the shell command that asks the same question.
    std::string command(const Path& workspace, const Request& request) const;
};

/// An answer as the command line prints it.
struct Report {
    Json json;
    std::string text;
    Warnings warnings;
    std::vector<std::string> remarks;  ///< Lines for standard error that are not warnings.
    bool compact = false;              ///< Whether the JSON is a mass of numbers that belongs on one line.

    /// Appends a table to the text, and its rows to the JSON under a key.
    void add(const std::string& key, const Table& table);
};

/// A run's snapshots, and the one that answers.
struct SnapshotChoice {
    std::vector<StoredSnapshot> all;
    size_t index = 0;

    const StoredSnapshot& chosen() const { return all[index]; }
};

/// What a query has to work with: a request with its options checked, and the workspace.
class QueryContext {
public:
    /// Throws UsageError for a bad value of an option. Options that `declared` lacks are not seen.
    QueryContext(ModelCache& models, const Declaration& declared, Request& asked, const Progress& reporter);

    const Run& run() const { return request.runs.front(); }
    /// An optional argument that was left out is empty.
    std::string argument(size_t index = 0) const {
        return index < request.arguments.size() ? request.arguments[index] : "";
    }
    bool has(const std::string& option) const { return given_.contains(option); }
    /// Returns every value of an option that may be repeated.
    Words all(const std::string& option) const;
    /// Returns the given options that belong to `declaration`.
    Json givenAmong(const Declaration& declaration) const { return declaredAmong(declaration, given_); }
    /// Returns the run that an option names, if it was given.
    std::optional<Run> runNamedBy(const std::string& option);

    /// The workspace is opened on first use, so that a query which needs none makes none.
    Workspace& workspace() { return workspace_ ? *workspace_ : workspace_.emplace(cache.workspace()); }
    /// Returns the snapshot of --epoch, or else the one with which the run answers.
    SnapshotChoice snapshotOf(const Run& of);
    /// Returns the --precision that the first run is to compute in, or an empty text for float32. Throws if the run
    /// has no other.
    std::string lowerPrecision() const;
    template <typename Capability>
    std::shared_ptr<const Capability> model(const Run& of, const std::string& precision = {}) {
        return cache.model<Capability>(
            of, has("epoch") || of.weights.empty() ? snapshotOf(of).chosen().weights : of.weights, precision);
    }
    template <typename Capability>
    std::shared_ptr<const Capability> model() {
        return model<Capability>(run(), lowerPrecision());
    }
    /// Returns the model with its training state, which only a run's newest snapshot has.
    template <typename Capability>
    std::shared_ptr<const Capability> modelWithState() {
        return requireCapability<Capability>(cache.modelWithState(run()), run());
    }
    std::shared_ptr<const IndexedCorpus> trainingText() { return cache.corpusOf(run(), progress); }

    ModelCache& cache;
    Request& request;
    const Progress& progress;
    Settings options;       ///< Every declared option, with its default if it was not given.
    bool wantsJson = true;  ///< If not, report() may leave out JSON that is costly to make.

private:
    Json given_ = Json::object();
    std::optional<Workspace> workspace_;
};

template <typename Query>
const Signature& signatureOf() {
    static const Signature signature = Query::signature();
    return signature;
}

template <typename Query>
using Answer = std::shared_ptr<const Query>;

/// Answers a request, and completes it with whatever the query chose. `more` goes to the query's constructor.
template <typename Query, typename... More>
Answer<Query> answer(ModelCache& cache, Request& request, const Progress& progress = {}, const More&... more) {
    QueryContext context(cache, signatureOf<Query>().options, request, progress);
    return std::make_shared<const Query>(context, more...);
}

/// Returns the abbreviated id by which commands show a run.
inline std::string shortId(const Run& run) {
    return run.isStarter() ? run.id : run.id.substr(0, 8);
}

// Arguments and options that many queries share.

Argument runArgument();
Argument runsArgument(std::string help);
Setting textOption(std::string name, std::string help, std::string initial = "");
Setting switchOption(std::string name, std::string help);
/// An option that takes a whole number.
Setting countOption(std::string name, int64_t initial, std::string help, double least = 0, double most = Setting().max);
/// The first choice is the default.
Setting choiceOption(std::string name, std::vector<std::string> choices, std::string help);
Setting topKOption();
Setting epochOption();
Setting precisionOption();

/// Converts the ROW:COLUMN of --cell, which counts from 1, to indices. Throws UsageError if the table has no such cell.
std::pair<size_t, size_t> cellNamed(std::string_view text, size_t rows, size_t columns);

/// Returns values that are stored row by row as a list of lists.
Json rowsOf(std::span<const float> values, size_t width);
/// Returns rowsOf(), rounded to seven decimals, which is about the precision of a float.
Json roundedRows(std::span<const float> values, size_t width);
/// Returns a list with the warning, or an empty list if the text is empty.
Warnings warningIfAny(const std::string& warning);

}  // namespace lexiscope

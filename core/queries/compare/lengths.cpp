#include "core/queries/compare/lengths.h"

#include <atomic>
#include <numeric>

#include "core/base/threads.h"
#include "core/eval/generation.h"
#include "core/text/builtin.h"
#include "core/text/sequence_tasks.h"

namespace lexiscope {
namespace {

/// Returns whether greedy decoding produces the exact answer and then ends the line.
bool solves(const CausalLm& model, const SequenceExample& example) {
    const Lexicon& lexicon = model.lexicon();
    LmText text = lexicon.encode(example.question, true);
    const LmText whole = lexicon.encode(example.question + ' ' + example.answer, false);
    for (const CausalLm::IncrementalDecoder next = model.incrementalDecoder();
         text.tokens.size() < whole.tokens.size();) {
        const std::vector<double> distribution = next(text);
        appendToken(lexicon, std::ranges::max_element(distribution) - distribution.begin(), text);
        if (text.tokens.back() != whole.tokens[text.tokens.size() - 1]) return false;
    }
    return true;
}

Cell meanShare(std::span<const double> shares) {
    if (shares.empty()) return Cell::figure("");
    return Cell::figure(formatPercent(std::reduce(shares.begin(), shares.end()) / static_cast<double>(shares.size())));
}

}  // namespace

std::string sequenceTaskOf(const Run& run, const std::vector<StoredCorpus>& corpora) {
    if (!hasCapability(run, CausalLm::capability) || !run.corpora.contains("train")) return {};
    const auto corpus = std::ranges::find(corpora, run.corpora.at("train"), &StoredCorpus::id);
    const bool made =
        corpus != corpora.end() && (corpus->source == "builtin:copy" || corpus->source == "builtin:reverse");
    return made ? corpus->source.substr(builtinPrefix.size()) : "";
}

RunRequest positionsRequest(const std::string& task) {
    return {.model = "gpt",
            .name = task,
            .sources = {{"train", std::string(builtinPrefix) + task}},
            .preset = "lengths",
            .varied = {"positions=learned,sinusoidal,relative,none"}};
}

Signature LengthReport::signature() {
    return {"lengths",
            "Test runs of builtin:copy or builtin:reverse on longer sequences than they were trained on.",
            {CausalLm::capability},
            {runsArgument("Language models.")},
            {countOption("longest", 16, "The most letters in a sequence.", 1, 500),
             countOption("examples", 100, "How many examples of each length to test.", 1, 100000)}};
}

LengthReport::LengthReport(QueryContext& context) {
    const std::vector<Run>& runs = context.request.runs;
    const Progress& progress = context.progress;
    const size_t longest = context.options.count("longest");
    const size_t examples = context.options.count("examples");
    Workspace& workspace = context.workspace();
    for (const Run& run : runs) {
        Row& row = rows.emplace_back(Row{run, sequenceTaskOf(run, listCorpora(workspace)), {}});
        if (row.task.empty())
            throw Error("{} is no language model of builtin:copy or builtin:reverse.", inQuotes(run.name));
        const auto model = context.model<CausalLm>(run);
        for (size_t length = 1; length <= longest; ++length) {
            progress.step("Testing", static_cast<double>((rows.size() - 1) * longest + length - 1) /
                                         static_cast<double>(runs.size() * longest));
            std::atomic<size_t> right = 0;
            parallelFor(examples, 1, [&](size_t example, size_t) {
                Random random = Random(stableHash("lengths")).fork(length).fork(example);
                right += solves(*model, {row.task, length, random}) ? 1 : 0;
            });
            row.right.push_back(static_cast<double>(right) / static_cast<double>(examples));
        }
    }
}

Table LengthReport::table() const {
    constexpr size_t trained = SequenceExample::longestTrained;
    Table result{{"Run", "Task", "Positions", fmt::format("Up to {} letters", trained), "One more", "All longer"}};
    for (const auto& [run, task, right] : rows) {
        const auto beyond = std::span(right).subspan(std::min(trained, right.size()));
        result.rows.push_back({run.name, task, run.settings.value("positions", ""),
                               meanShare(std::span(right).first(right.size() - beyond.size())),
                               meanShare(beyond.first(std::min<size_t>(1, beyond.size()))), meanShare(beyond)});
    }
    return result;
}

Table LengthReport::points() const {
    Table result{{"Run", "Task", "Letters", "Accuracy"}};
    for (const auto& [run, task, right] : rows) {
        for (size_t i = 0; i < right.size(); ++i)
            result.rows.push_back({run.name, task, Cell::integer(i + 1), Cell::real(right[i], 3)});
    }
    return result;
}

Report LengthReport::report(QueryContext& /*context*/) const {
    Json result{{"longest_trained", SequenceExample::longestTrained}};
    for (const auto& [run, task, right] : rows)
        result["runs"].push_back({{"id", run.id}, {"name", run.name}, {"task", task}, {"accuracy", right}});
    return {result, table().toText() + "An answer counts only if all of it is right.\n"};
}

}  // namespace lexiscope

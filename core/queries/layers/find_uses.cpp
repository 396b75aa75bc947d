#include "core/queries/layers/find_uses.h"

#include <algorithm>
#include <set>

#include "core/runs/run_tasks.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

class UseCollector {
public:
    explicit UseCollector(const std::string& word) : word_(qString(word)) {}

    bool matches(const std::string& word) const { return word_.compare(qString(word), Qt::CaseInsensitive) == 0; }

    /// Keeps enough of a long sentence to read the word by, and no use twice.
    void add(const Words& words, size_t position, const std::string& sense, bool typed = false) {
        constexpr size_t reach = 20;
        const size_t first = typed ? 0 : position - std::min(position, reach);
        const size_t end = typed ? words.size() : std::min(words.size(), position + reach + 1);
        WordUse use{{&words[first], &words[end - 1] + 1}, position - first, sense, typed};
        if (seen_.insert(use.text()).second) uses.push_back(std::move(use));
    }

    void addFrom(const Dataset& task, size_t limit) {
        const size_t end = uses.size() + limit;
        for (const Example& example : task.examples) {
            if (!qString(example.text).contains(word_, Qt::CaseInsensitive)) continue;
            const Words words = example.words.empty() ? wordsOf(example.text) : example.words;
            for (size_t i = 0; i < words.size() && uses.size() < end; ++i) {
                if (matches(words[i]) && (example.words.empty() || !example.labels[i].empty()))
                    add(words, i, example.words.empty() ? "" : example.labels[i]);
            }
        }
    }

    std::vector<WordUse> uses;

private:
    QString word_;
    std::set<std::string> seen_;
};

void addFromCorpus(UseCollector& collector, const IndexedCorpus& corpus, const std::string& word, size_t limit) {
    const auto wordsIn = [&](const std::string& text) {
        const std::vector<std::string_view> fields = splitFields(text);
        return corpus.settings.tokenizer == TextSettings::Tokenizer::Whitespace ? Words(fields.begin(), fields.end())
                                                                                : wordsOf(text);
    };
    for (const auto& [left, match, right] : findUses(corpus, word, limit).uses) {
        Words words = wordsIn(left);
        const size_t position = words.size();
        words.push_back(match);
        std::ranges::move(wordsIn(right), std::back_inserter(words));
        collector.add(words, position, "");
    }
}

}  // namespace

WordUses findWordUses(ModelCache& cache, const Run& run, const UsesRequest& request, const Progress& progress) {
    Workspace workspace(cache.workspace());
    const auto model = cache.model<Contextual>(run, weightsAt(workspace, run));
    const Words asked = wordsOf(qString(request.word).toStdString());
    if (asked.size() != 1) throw Error("Type one word, not {}.", inQuotes(request.word));
    UseCollector collector(asked[0]);
    for (const std::string& sentence : request.sentences) {
        const Words words = wordsOf(qString(sentence).toStdString());
        const auto matches = std::bind_front(&UseCollector::matches, &collector);
        if (std::ranges::none_of(words, matches))
            throw Error("{} does not have the word {}.", inQuotes(sentence), inQuotes(asked[0]));
        for (size_t i = 0; i < words.size(); ++i) {
            if (matches(words[i])) collector.add(words, i, "", true);
        }
    }
    if (learnsTask(run)) {
        collector.addFrom(*loadTasks(workspace, run, progress).at("train"), request.limit);
    } else {
        if (!request.labels.empty()) {
            const auto task = cache.task(request.labels, progress);
            if (task->kind != Dataset::Kind::Tokens) throw Error("{} does not label words.", task->name);
            collector.addFrom(*task, request.limit);
        }
        Json text = run.corpora.empty()
                        ? Json::object()
                        : allowedAmong(only(wordDeclaration(), {"tokenizer", "sentences"}), run.settings);
        text["fold-case"] = false;
        const std::string source = run.corpora.empty() ? "builtin:sentences" : storedSource(run.corpora.at("train"));
        addFromCorpus(collector, *cache.corpus(source, text, progress), asked[0], request.limit);
    }
    if (collector.uses.empty())
        throw Error("{} does not occur in this run's text. Add sentences of your own, or try another word.",
                    inQuotes(asked[0]));
    progress.step("Reading the sentences", 0);
    return {*model, std::move(collector.uses)};
}

}  // namespace lexiscope

#include "core/queries/layers/uses.h"

#include <algorithm>
#include <set>

#include "core/queries/layers/plain_senses.h"
#include "core/runs/run_tasks.h"
#include "core/runs/sources.h"

namespace lexiscope {
namespace {

class UseCollector {
public:
    explicit UseCollector(const std::string& word) : word_(qString(word)) {}

    bool matches(const std::string& word) const { return word_.compare(qString(word), Qt::CaseInsensitive) == 0; }

    /// Adds a use unless it is a duplicate. A sentence that was not typed is cut to 20 words on either side.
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

/// Each of `namings` is like "river=1,4", and counts uses from 1.
void nameSenses(const Words& namings, Words& senses) {
    for (const std::string& naming : namings) {
        const size_t sign = naming.rfind('=');
        for (const std::string_view each : split(std::string_view(naming).substr(sign + 1), ',')) {
            const int64_t use = sign < naming.size() ? parseNumber<int64_t>(trimmed(each)).value_or(0) : 0;
            if (use < 1 || use > std::ssize(senses))
                throw UsageError("--sense takes a name and uses from 1 to {}, as in river=1,4, not {}.", senses.size(),
                                 inQuotes(naming));
            senses[use - 1] = naming.substr(0, sign);
        }
    }
}

/// Adds the word's model-written examples, or else its uses in WordNet with their supersenses in plain words.
void addPlainSenses(UseCollector& collector, QueryContext& context, const std::string& word, size_t limit) {
    const size_t first = collector.uses.size();
    for (const auto& [sense, sentence] : senseExamples(word)) {
        const Words words = wordsOf(sentence);
        const auto use = std::ranges::find_if(words, std::bind_front(&UseCollector::matches, &collector));
        if (use != words.end() && collector.uses.size() < first + limit)
            collector.add(words, use - words.begin(), sense);
    }
    if (collector.uses.size() > first) return;
    collector.addFrom(*context.cache.task(Uses::usualLabels, context.progress), limit);
    for (WordUse& use : collector.uses) use.sense = plainSupersense(use.sense);
}

}  // namespace

Declaration useOptions(const char* labels) {
    return {textOption("sentence", "A sentence of your own with the word. Repeat it for more."),
            textOption("labels",
                       "A task whose labelled uses to add, builtin:senses for senses in plain words, or '' for none.",
                       labels),
            countOption("limit", 60, "The most uses from the task, and again from the training text.", 0, 2000)};
}

std::vector<WordUse> usesAskedFor(QueryContext& context, const Run& run) {
    const Progress& progress = context.progress;
    const std::string labels = context.options.text("labels");
    const size_t limit = context.options.count("limit");
    const Words asked = wordsOf(qString(context.argument()).toStdString());
    if (asked.size() != 1) throw Error("Type one word, not {}.", inQuotes(context.argument()));
    UseCollector collector(asked[0]);
    for (const std::string& sentence : context.all("sentence")) {
        const Words words = wordsOf(qString(sentence).toStdString());
        const auto matches = std::bind_front(&UseCollector::matches, &collector);
        if (std::ranges::none_of(words, matches))
            throw Error("{} does not have the word {}.", inQuotes(sentence), inQuotes(asked[0]));
        for (size_t i = 0; i < words.size(); ++i) {
            if (matches(words[i])) collector.add(words, i, "", true);
        }
    }
    if (labels == plainSenses) addPlainSenses(collector, context, asked[0], limit);
    // Unlabelled uses would crowd out the senses, so they are added to plain senses only where those are few.
    if (labels == plainSenses && collector.uses.size() >= 12) return std::move(collector.uses);
    if (learnsTask(run)) {
        collector.addFrom(*loadTasks(context.workspace(), run, progress).at("train"), limit);
    } else {
        if (!labels.empty() && labels != plainSenses) {
            const auto task = context.cache.task(labels, progress);
            if (task->kind != Dataset::Kind::Tokens) throw Error("{} does not label words.", task->name);
            collector.addFrom(*task, limit);
        }
        Json text = !run.hasData() ? Json::object()
                                   : allowedAmong(only(wordDeclaration(), {"tokenizer", "sentences"}), run.settings);
        text["fold-case"] = false;
        const std::string source = !run.hasData() ? "builtin:sentences" : storedSource(run.corpora.at("train"));
        addFromCorpus(collector, *context.cache.corpus(source, text, progress), asked[0], limit);
    }
    if (collector.uses.empty())
        throw Error("{} does not occur in this run's text. Add sentences of your own, or try another word.",
                    inQuotes(asked[0]));
    return std::move(collector.uses);
}

Signature Uses::signature() {
    return {"uses",
            "Map the contextual embeddings of one word in a layer, and compare their senses.",
            {Contextual::capability},
            {runArgument(), {"WORD", "The word."}},
            useOptions(usualLabels),
            {countOption("layer", -1, "Which layer, from 0; -1 is the top.", -1),
             countOption("clusters", 0, "Take this many k-means clusters as the senses instead.", 0, 20),
             textOption("sense", "Name the sense of some uses, as in river=1,4. Repeat it for more."),
             switchOption("all-layers", "Also give the coordinates of the uses in every layer."),
             countOption("near", 0, "Also list the uses nearest to this one, counting from 1."), topKOption()}};
}

Uses::Uses(QueryContext& context) : found(*context.model<Contextual>(), usesAskedFor(context, context.run())) {
    for (size_t layer = 0; layer < found.layerShapes.size(); ++layer) maps.push_back(found.map(layer));
}

Words Uses::senses(size_t layer, size_t clusters) const {
    if (clusters > 0) return found.clusters(layer, clusters);
    Words labels(found.uses.size());
    std::ranges::transform(found.uses, labels.begin(), &WordUse::sense);
    return labels;
}

Report Uses::report(QueryContext& context) const {
    const Settings& options = context.options;
    const size_t layer = options.integer("layer") < 0 ? maps.size() - 1 : options.count("layer");
    if (layer >= maps.size()) throw UsageError("--layer must be from 0 to {} for this run.", maps.size() - 1);
    if (options.count("near") > found.uses.size())
        throw UsageError("--near must be from 1 to {}, the number of uses.", found.uses.size());
    Words named = senses(layer, options.count("clusters"));
    nameSenses(context.all("sense"), named);
    const auto& [points, share] = maps[layer];
    Table uses{{"Use", "Sense", "X", "Y", "Sentence"}};
    for (size_t i = 0; i < points.size(); ++i)
        uses.rows.push_back({Cell::integer(i + 1), named[i], Cell::real(points[i].x, 4), Cell::real(points[i].y, 4),
                             found.uses[i].text(context.wantsJson ? SIZE_MAX : 7)});
    const Table cosines = found.meanCosineTable(named);
    Report out{
        {{"layer", layer}, {"neighbors_preserved", share}, {"uses", uses.toJson()}, {"similarity", cosines.toJson()}},
        fmt::format("{}\nMean cosines\n{}", uses.toText(), cosines.toText())};
    if (options.flag("all-layers")) {
        Table everywhere{{"Layer", "Use", "X", "Y"}};
        for (size_t each = 0; each < maps.size(); ++each) {
            for (size_t use = 0; const auto [x, y] : maps[each].first)
                everywhere.rows.push_back(
                    {found.layerShapes[each].name, Cell::integer(++use), Cell::real(x, 4), Cell::real(y, 4)});
        }
        out.add("maps", everywhere);
    }
    if (options.count("near") == 0) return out;
    Table nearest{{"Use", "Cosine", "Sentence"}};
    for (const auto [use, cosine] : found.nearest(layer, options.count("near") - 1, options.count("k")))
        nearest.rows.push_back({Cell::integer(use + 1), Cell::real(cosine, 4), found.uses[use].text(7)});
    out.json["nearest"] = nearest.toJson();
    out.text += fmt::format("\nNearest to use {}\n{}", options.count("near"), nearest.toText());
    return out;
}

}  // namespace lexiscope

#include "core/queries/words/shuffled_control.h"

#include "core/base/random.h"
#include "core/base/strings.h"
#include "core/models/catalogue.h"
#include "core/runs/model_cache.h"
#include "core/runs/run_text.h"
#include "core/store/corpora.h"

namespace lexiscope {
namespace {

/// A training sink that keeps only the latest weights, in a temporary file.
class WeightsSink : public TrainingSink {
public:
    explicit WeightsSink(const Progress& progress) : progress_(progress) {}

    void advance(const Position& /*position*/, double fraction) override {
        progress_.step("Training the control", fraction);
    }
    void record(const std::string& /*metric*/, const Position& /*position*/, double /*value*/) override {}
    void warn(const std::string& /*warning*/) override {}
    bool stopRequested() override { return progress_.stopRequested(); }
    Tensors chosenWeights() override { return readSafetensors(file()); }

    void save(const Snapshot& snapshot) override { saveSafetensors(file(), snapshot.weights); }

    Path file() const { return Path(folder_.path().toStdString()) / "control.safetensors"; }

private:
    const Progress& progress_;
    QTemporaryDir folder_;
};

/// Pools and shuffles the documents or sentences of two texts, and splits them into two texts of the same sizes.
std::array<TokenizedText, 2> reshuffled(const std::array<const TokenizedText*, 2>& texts) {
    // Words cluster in documents, so documents stay whole if there are enough. A very long sentence is split.
    constexpr size_t enoughDocuments = 200;
    constexpr size_t longestUnit = 1000;
    const bool byDocument = std::min(texts[0]->documentEnds.size(), texts[1]->documentEnds.size()) >= enoughDocuments;
    WordList words;
    std::array<MappedVector<WordId>, 2> tokens;
    using Unit = std::vector<std::span<const WordId>>;  // A unit of shuffling is a list of sentences.
    std::vector<Unit> units;
    for (size_t side = 0; side < 2; ++side) {
        const TokenizedText& text = *texts.at(side);
        for (size_t type = 0; type < text.types.size(); ++type) words.add(text.types.words[type]);
        const std::span all(tokens.at(side) = text.numberedBy(words));
        for (size_t sentence = 0, begin = 0; sentence < text.sentenceEnds.size(); ++sentence) {
            if (byDocument && (sentence == 0 || std::ranges::binary_search(text.documentEnds, sentence)))
                units.emplace_back();
            for (const size_t end = text.sentenceEnds[sentence]; begin < end; begin += units.back().back().size()) {
                if (!byDocument) units.emplace_back();
                units.back().push_back(all.subspan(begin, std::min(longestUnit, end - begin)));
            }
        }
    }
    Random(stableHash("control")).shuffle(units);
    std::array<TokenizedText, 2> shuffled;
    for (size_t i = 0; i < units.size(); ++i) {
        TokenizedText& text = shuffled.at(shuffled[0].tokens.size() < tokens[0].size() && i + 1 < units.size() ? 0 : 1);
        for (const std::span<const WordId> sentence : units[i]) {
            text.tokens.insert(text.tokens.end(), sentence.begin(), sentence.end());
            text.sentenceEnds.push_back(text.tokens.size());
        }
        text.documentEnds.push_back(text.sentenceEnds.size());
    }
    for (TokenizedText& text : shuffled) text.numberByCount(words);
    return shuffled;
}

Path cachedControl(const Workspace& workspace, const Run& first, const Run& second, size_t side) {
    return workspace.folder() / "cache" /
           fmt::format("control-{}-{}.safetensors", contentHash(first.weights + second.weights), side);
}

std::string whyNoControl(const Run& first, const Run& second) {
    for (const Run* run : {&first, &second}) {
        if (!hasRunningText(*run)) return fmt::format("{} comes without its text", inQuotes(run->name));
        if (run->status != Status::Finished) return fmt::format("{} is not finished", inQuotes(run->name));
    }
    const bool samples = first.settings.value("max-tokens", 0.0) + second.settings.value("max-tokens", 0.0) > 0;
    if (first.corpora.at("train") == second.corpora.at("train") && !samples) return "both runs read one text";
    return {};
}

bool controlIsQuick(Workspace& workspace, const Run& first, const Run& second) {
    if (exists(cachedControl(workspace, first, second, 1))) return true;
    // Work is measured in bytes of text × epochs. This is about a minute of skip-gram.
    constexpr double mostWork = 1.5e9;
    double work = 0;
    for (const Run* run : {&first, &second}) {
        if (!familyNamed(run->model).lengthSettings.empty()) return false;  // A neural network is slow.
        work += static_cast<double>(findCorpus(workspace, run->corpora.at("train")).bytes) *
                run->settings.value("epochs", 1.0);
    }
    return work <= mostWork;
}

}  // namespace

ShuffledControl::ShuffledControl(Workspace& workspace, const Run& first, const Run& second, ControlWanted wanted,
                                 const Progress& progress) {
    std::string why = whyNoControl(first, second);
    isPostponed = why.empty() && (wanted == ControlWanted::Never ||
                                  (wanted == ControlWanted::IfQuick && !controlIsQuick(workspace, first, second)));
    if (isPostponed) why = "the control on shuffled text has not been trained";
    if (!why.empty()) {
        note = fmt::format("No word is called changed, as {}.", why);
        return;
    }
    std::optional<std::array<TokenizedText, 2>> texts;
    for (size_t side = 0; side < 2; ++side) {
        const Run& run = side == 0 ? first : second;
        const Family& family = familyNamed(run.model);
        Json given = run.settings;
        given.update(declaredAmong(family.declaration, {{"snapshots", 1}}));
        const Settings settings(family.declaration, given);
        const Path cached = cachedControl(workspace, first, second, side);
        WeightsSink sink(progress);
        if (!exists(cached)) {
            if (!texts)
                texts = reshuffled({loadTrainingData(workspace, first, progress).train.get(),
                                    loadTrainingData(workspace, second, progress).train.get()});
            const TrainingData data{.train = std::make_shared<const TokenizedText>(std::move(texts->at(side)))};
            if (family.train(data, settings, std::nullopt, sink) != Outcome::Finished) throw Cancelled();
        }
        const Tensors weights = exists(cached) ? readSafetensors(cached) : sink.chosenWeights();
        if (!exists(cached) && workspace.isWritable()) {
            createFolder(cached.parent_path());
            saveSafetensors(cached, weights);
        }
        spaces.at(side) = requireCapability<WordVectors>(family.load(weights, settings), run);
    }
}

}  // namespace lexiscope

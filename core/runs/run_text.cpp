#include "core/runs/run_text.h"

#include "core/base/strings.h"
#include "core/models/catalogue.h"
#include "core/runs/model_cache.h"
#include "core/store/metrics.h"
#include "core/text/corpus_steps.h"
#include "core/text/overlap.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

/// Returns the token position at a fraction of the text. BPE counts characters, to split as a character model does.
size_t positionAt(const TokenizedText& text, double fraction, const Settings& settings) {
    if (settings.text("tokenizer") != "bpe")
        return static_cast<size_t>(static_cast<double>(text.tokens.size()) * fraction);
    const auto length = [&](size_t type) { return characterCount(text.types.words[type]); };
    size_t total = 0;
    for (size_t type = 0; type < text.types.size(); ++type) total += length(type) * text.types.counts[type];
    size_t position = 0;
    for (size_t read = 0; read < static_cast<size_t>(static_cast<double>(total) * fraction);)
        read += length(text.tokens[position++]);
    return position;
}

}  // namespace

std::vector<std::string> sampleOfText(const Corpus& corpus, size_t words, const Progress& progress) {
    const TextSettings asWritten =
        TextSettings::from({{"tokenizer", "wordpiece"}, {"fold-case", false}}, corpus.textDefaults);
    return sampleSentences(tokenize(corpus.text, asWritten, Spans::Drop, progress), words);
}

TrainingData asTrainedOn(TrainingData data, const Settings& settings) {
    if (const CorpusSteps steps(settings.json()); steps.any()) {
        std::vector<TokenizedText*> copies;
        for (const char* role : {"train", "valid", "test"}) {
            if (!data.at(role)) continue;
            const auto copy = std::make_shared<TokenizedText>(*data.at(role));
            copies.push_back(copy.get());
            data.at(role) = copy;
        }
        steps.apply(*copies.front(), {copies.begin() + 1, copies.end()});
    }
    const double holdout = settings.json().value("holdout", 0.0);
    if (holdout == 0 || data.valid) return data;
    const std::shared_ptr<const TokenizedText> whole = data.train;
    const size_t size = whole->tokens.size();
    const size_t wanted = positionAt(*whole, 1 - holdout, settings);
    if (wanted == 0 || wanted == size)
        throw Error("A text of {} is too short to hold any out. Use --holdout 0.", countOf(size, "token"));
    // The split is at the end of a sentence, unless that would remove most of the validation set.
    const size_t sentenceEnd = *std::ranges::lower_bound(whole->sentenceEnds, wanted);
    const size_t cut = 2 * (size - sentenceEnd) >= size - wanted ? sentenceEnd : wanted;
    data.train = std::make_shared<TokenizedText>(whole->slice(0, cut));
    data.valid = std::make_shared<TokenizedText>(whole->slice(cut, size));
    return data;
}

TrainingData asContinuedOn(std::map<std::string, std::string> texts, double holdout, const Progress& progress) {
    if (holdout > 0 && !texts.contains("valid")) {
        std::string& train = texts.at("train");
        // The split is at the end of a line if one is near, and otherwise at a space.
        const auto wanted = static_cast<size_t>((1 - holdout) * static_cast<double>(train.size()));
        const size_t latest = wanted + (train.size() - wanted) / 2;
        const size_t cut = train.find('\n', wanted) < latest ? train.find('\n', wanted) + 1 : train.find(' ', wanted);
        if (cut == 0 || cut > latest) throw Error("The text is too short to hold any out. Use --holdout 0.");
        texts["valid"] = train.substr(cut);
        train.resize(cut);
    }
    TrainingData data;
    for (auto& [role, text] : texts) {
        data.at(role) =
            std::make_shared<TokenizedText>(tokenize(text, TextSettings::from(Json::object()), Spans::Drop, progress));
        data.asWritten[role] = std::make_shared<std::string>(std::move(text));
    }
    return data;
}

LmText encodedFor(const Lexicon& lexicon, const TrainingData& data, const std::string& role, const Progress& progress) {
    return data.asWritten.empty() ? lexicon.encode(*data.at(role))
                                  : lexicon.encodeCorpus(*data.asWritten.at(role), progress);
}

TrainingData loadTrainingData(Workspace& workspace, const Run& run, const Progress& progress) {
    const Settings settings(familyNamed(run.model).declaration, run.settings);
    if (familyNamed(run.model).continuesBase()) {
        std::map<std::string, std::string> texts;
        for (const auto& [role, id] : run.corpora)
            texts[role] = loadCorpus(workspace, findCorpus(workspace, id), progress).asWritten();
        return asContinuedOn(std::move(texts), settings.real("holdout"), progress);
    }
    TrainingData data;
    for (const auto& [role, id] : run.corpora) {
        const Corpus corpus = loadCorpus(workspace, findCorpus(workspace, id), progress);
        data.at(role) =
            std::make_shared<TokenizedText>(tokenize(corpus.text, TextSettings(settings), Spans::Drop, progress));
    }
    return asTrainedOn(std::move(data), settings);
}

Warnings evaluationWarnings(Workspace& workspace, const Run& run, const Corpus& corpus, const Progress& progress) {
    Warnings warnings = corpus.warnings;
    if (!hasRunningText(run) || !exists(workspace.file(findCorpus(workspace, run.corpora.at("train")).file)))
        return warnings;
    const TokenizedText text = tokenize(corpus.text, TextSettings::from(run.settings), Spans::Drop, progress);
    std::ranges::move(sharedSentences(text, corpus.name, *loadTrainingData(workspace, run, progress).train),
                      std::back_inserter(warnings));
    return warnings;
}

Perplexity evaluateOnText(Workspace& workspace, const Run& run, const CausalLm& model, const Corpus& corpus,
                          const Progress& progress) {
    Perplexity score = measurePerplexity(model, model.lexicon().encodeCorpus(corpus.asWritten(), progress), progress);
    storeResult(workspace, run.id,
                {{"corpus", corpus.name}, {"hash", contentHash(corpus.text)}, {"context", model.context()}},
                score.json());
    return score;
}

TwoWayPerplexity evaluateOnText(Workspace& workspace, const Run& run, const TwoWayLm& model, const Corpus& corpus,
                                const Progress& progress) {
    TwoWayPerplexity score(model, tokenize(corpus.text, model.lexicon().textSettings(), Spans::Drop, progress),
                           progress);
    storeResult(workspace, run.id, {{"corpus", corpus.name}, {"hash", contentHash(corpus.text)}}, score.json());
    return score;
}

Perplexity evaluateOnText(Workspace& workspace, const Run& run, const MaskedLm& model, const Corpus& corpus,
                          const Progress& progress, size_t words) {
    Perplexity score = measurePseudoPerplexity(model, sampleOfText(corpus, words, progress), progress);
    if (score.tokens == 0) throw Error("The text has no tokens that the model knows.");
    storeResult(workspace, run.id,
                {{"corpus", corpus.name}, {"hash", contentHash(corpus.text)}, {"sample-words", words}}, score.json());
    return score;
}

}  // namespace lexiscope

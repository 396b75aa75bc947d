#include "core/eval/masked_scores.h"

#include <QRegularExpression>

#include "core/base/strings.h"
#include "core/eval/generation.h"

namespace lexiscope {
namespace {

const QRegularExpression anyMask(R"(\[MASK\]|<mask>)");

void addMaskedScores(const MaskedLm& model, const Encoding& encoding, const Progress& progress, ScoredText& scored) {
    Perplexity& total = scored.total;
    total.pseudo = true;
    total.normalised = !model.isDemonstration();
    if (model.isDemonstration()) total.problem = demonstrationNotice;
    double right = total.accuracy.value_or(0) * static_cast<double>(total.tokens);
    for (const auto& [position, probability, isTopOne] : model.predictEachMasked(encoding, progress)) {
        scored.written.push_back(encoding.tokens[position].name);
        scored.probabilities.push_back(probability);
        total.log10 += std::log10(probability);
        total.accuracy = (right += isTopOne ? 1 : 0) / static_cast<double>(++total.tokens);
    }
    total.oov = total.unknown +=
        std::ranges::count(encoding.tokens, model.tokenizer().rules().unknown, &Encoding::Token::name);
}

}  // namespace

std::vector<std::string> sampleSentences(const TokenizedText& words, size_t wanted) {
    constexpr size_t longest = 40;
    std::vector<std::span<const WordId>> all;
    for (size_t begin = 0; const size_t end : words.sentenceEnds) {
        for (; begin < end; begin += all.back().size())
            all.push_back(std::span(words.tokens).subspan(begin, (end - begin) / ((end - begin - 1) / longest + 1)));
    }
    Random(0).shuffle(all);
    std::vector<std::string> sample;
    for (size_t taken = 0; taken < wanted && sample.size() < all.size();) {
        std::vector<std::string> own;
        for (const WordId word : all[sample.size()]) own.emplace_back(words.types.words[word]);
        sample.push_back(join(own, " "));
        taken += own.size();
    }
    return sample;
}

Perplexity measurePseudoPerplexity(const MaskedLm& model, const std::vector<std::string>& sentences,
                                   const Progress& progress) {
    ScoredText scored;
    const QString unknown = qString(model.tokenizer().rules().unknown);
    for (size_t i = 0; i < sentences.size(); ++i) {
        progress.step("Scoring", static_cast<double>(i) / static_cast<double>(sentences.size()));
        const std::string text = qString(sentences[i]).replace(qString(unknownSymbol), unknown).toStdString();
        addMaskedScores(model, model.tokenizer().read(text, {}, model.limit()),
                        {.stopRequested = progress.stopRequested}, scored);
    }
    return scored.total;
}

ScoredText scoreMasked(const MaskedLm& model, std::string_view typed, const Progress& progress) {
    ScoredText scored;
    const Encoding encoding = withOwnMasks(model, typed);
    addMaskedScores(model, encoding, progress, scored);
    scored.notice = encoding.notice();
    return scored;
}

double topOneAccuracy(const CausalLm& model, const std::vector<std::string>& sentences, const Progress& progress) {
    const Lexicon& lexicon = model.lexicon();
    double right = 0;
    double asked = 0;
    for (size_t i = 0; i < sentences.size(); ++i) {
        progress.step("Predicting masked tokens", static_cast<double>(i) / static_cast<double>(sentences.size()));
        const CausalLm::IncrementalDecoder next = model.incrementalDecoder();
        LmText seen;
        for (const WordId token : lexicon.encode(sentences[i], true).tokens) {
            if (token != lexicon.unknown() && token != lexicon.end()) {
                std::vector<double> distribution = next(seen);
                for (const auto special : {lexicon.unknown(), lexicon.end()}) {
                    if (special) distribution[*special] = 0;
                }
                const auto best = std::ranges::max_element(distribution);
                right += *best > 0 && best - distribution.begin() == token ? 1 : 0;
                ++asked;
            }
            appendToken(lexicon, token, seen);
        }
    }
    return right / asked;
}

Encoding withOwnMasks(const MaskedLm& model, std::string_view typed) {
    const std::string text =
        wholeQString(typed).replace(anyMask, qString(model.tokenizer().rules().mask)).toStdString();
    return model.tokenizer().read(text, {}, model.limit());
}

bool hasMask(std::string_view typed) {
    return qString(typed).contains(anyMask);
}

std::string textBeforeMask(std::string_view typed, const Lexicon& lexicon) {
    if (!hasMask(typed)) return std::string(typed);
    QString before = qString(typed);
    before.truncate(before.indexOf(anyMask));
    // In byte-level BPE, a space belongs to the token that follows it.
    if (lexicon.bytePairs() != nullptr && before.endsWith(' ')) before.chop(1);
    return before.toStdString();
}

std::vector<double> fillFirstMask(const MaskedLm& model, std::string_view typed) {
    if (!hasMask(typed)) throw Error("This model fills gaps. Put [MASK] in the text where it should predict.");
    const Encoding encoding = withOwnMasks(model, typed);
    const auto mask = std::ranges::find(encoding.tokens, model.tokenizer().rules().mask, &Encoding::Token::name);
    if (mask == encoding.tokens.end())
        throw Error("The mask lies beyond what the model can read. {}", encoding.notice());
    return model.fill(encoding, mask - encoding.tokens.begin());
}

}  // namespace lexiscope

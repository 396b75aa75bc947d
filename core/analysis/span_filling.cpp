#include "core/analysis/span_filling.h"

#include <algorithm>

#include "core/analysis/masked_scores.h"
#include "core/base/strings.h"

namespace lexiscope {
namespace {

Passage withGaps(const MaskedLm& model, std::string_view prompt, size_t gaps) {
    std::string text(prompt);
    for (size_t i = hasMask(prompt) ? gaps : 0; i < gaps; ++i) text += " [MASK]";
    Passage passage = withOwnMasks(model, text);
    if (passage.cut > 0) {
        throw Error("The text and its gaps are {}, and this model reads {}. Shorten the text{}.",
                    countOf(passage.size() + passage.cut, "token"), model.limit(),
                    hasMask(prompt) ? "" : ", or lower --tokens");
    }
    return passage;
}

std::string spelledPiece(const PieceTokenizer& tokenizer, std::string_view name) {
    if (tokenizer.rules().bytes) return pieceBytes(name);
    if (name.starts_with(continuationMark)) return std::string(name.substr(continuationMark.size()));
    return fmt::format("{}{}", closesPhrase(name) ? "" : " ", name);
}

}  // namespace

Generation fillSpan(const MaskedLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress) {
    using Fate = DecodingPass::Fate;
    const PieceTokenizer& tokenizer = model.tokenizer();
    Passage passage = withGaps(model, prompt, settings.count("tokens"));
    std::vector<size_t> open;
    for (size_t place = 0; place < passage.size(); ++place) {
        if (passage.tokens[place].name == tokenizer.rules().mask) open.push_back(place);
    }
    if (open.empty()) throw Error("This model's vocabulary has no mask token.");
    const std::vector<size_t> gaps = open;
    const size_t passes = settings.text("decoder") == "parallel" ? 1 : std::min(settings.count("passes"), gaps.size());

    Random random(settings.count("seed"));
    std::vector<double> sureness(passage.size());
    Generation made;
    for (size_t pass = 1; pass <= passes; ++pass) {
        progress.step("Filling", static_cast<double>(pass - 1) / static_cast<double>(passes));
        std::vector<Fate> fates(passage.size(), Fate::Earlier);
        for (size_t i = 0; std::vector<double> & distribution : model.fillAll(passage, open)) {
            for (const PieceRules::Added& special : tokenizer.rules().added) {
                if (const auto id = tokenizer.idOf(special.text)) distribution[*id] = 0;
            }
            const size_t place = open[i++];
            const WordId id = drawToken(distribution, settings, random);
            passage.tokens[place] = {id, std::string(tokenizer.vocabulary().words[id])};
            sureness[place] = distribution[id];
            fates[place] = Fate::Written;
        }
        open = gaps;
        std::ranges::stable_sort(open, {}, [&](size_t place) { return sureness[place]; });
        open.resize(gaps.size() * (passes - pass) / passes);
        for (const size_t place : open) fates[place] = Fate::MaskedAgain;
        made.passes.push_back({0, {}});
        for (size_t place = gaps.front(); place <= gaps.back(); ++place)
            made.passes.back().tokens.push_back({passage.tokens[place].name, fates[place]});
    }

    for (const size_t place : gaps) {
        made.tokens.push_back(passage.tokens[place].id);
        made.text += spelledPiece(tokenizer, made.names.emplace_back(passage.tokens[place].name));
    }
    for (const Passage::Token& token : passage.tokens) {
        if (!token.special) made.whole += spelledPiece(tokenizer, token.name);
    }
    if (prompt.empty() || prompt.ends_with(' ') || hasMask(prompt)) made.text = std::string(trimmed(made.text));
    made.text = qString(made.text).toStdString();
    made.whole = hasMask(prompt) ? qString(trimmed(made.whole)).toStdString() : std::string(prompt) + made.text;
    made.copied.resize(gaps.size());
    return made;
}

}  // namespace lexiscope

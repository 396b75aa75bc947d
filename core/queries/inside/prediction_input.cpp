#include "core/queries/inside/prediction_input.h"

#include "core/api/labeller.h"
#include "core/api/masked_lm.h"
#include "core/eval/masked_scores.h"
#include "core/text/unicode_breaks.h"

namespace lexiscope {
namespace {

std::vector<Encoding::Token> ordinaryTokens(const Predictor& model, const std::string& text) {
    std::vector<Encoding::Token> tokens = model.tokensRead(text, {}).tokens;
    std::erase_if(tokens, [](const Encoding::Token& token) { return token.special; });
    return tokens;
}

WordId classNamed(const WordList& classes, const std::string& typed) {
    if (const auto exact = classes.find(typed)) return *exact;
    Words names;
    for (WordId id = 0; id < classes.size(); ++id) {
        if (qString(names.emplace_back(classes[id])).compare(qString(typed), Qt::CaseInsensitive) == 0) return id;
    }
    throw Error("This model has no class {}. It has {}.", inQuotes(typed), listSome(names));
}

}  // namespace

Encoding readForPrediction(QueryContext& context, const Predictor& model, size_t argument, bool explains,
                           std::string_view second) {
    const auto* masked = dynamic_cast<const MaskedLm*>(&model);
    if (trimmed(context.argument(argument)).empty()) throw Error("The text has no tokens.");
    if (std::string& typed = context.request.arguments[argument]; masked != nullptr && !hasMask(typed)) {
        if (context.request.exploring) typed = fmt::format("{} [MASK].", trimmed(typed));
        if (explains && !context.request.exploring)
            throw Error("This is a masked language model. Write [MASK] where the answer belongs.");
    }
    if (const auto* labeller = dynamic_cast<const Labeller*>(&model); labeller != nullptr && explains) {
        if (second.empty() && labeller->labels().kind == Dataset::Kind::Pairs)
            throw Error(
                "This model labels pairs of texts. Only input attribution takes a pair, and it needs both texts.");
        if (!second.empty() && !labeller->labels().takes(Dataset::Kind::Pairs))
            throw Error("This model labels one text at a time, and was given two.");
    }
    const std::string text = context.argument(argument);
    Encoding encoding = masked != nullptr ? withOwnMasks(*masked, text) : model.tokensRead(text, second);
    if (std::ranges::all_of(encoding.tokens, &Encoding::Token::special)) throw Error("The text has no tokens.");
    if (encoding.cut > 0 || encoding.size() > longestInspectedText)
        throw Error("The text has {}, and at most {} can be followed through this model. Shorten it.",
                    countOf(encoding.size() + encoding.cut, "token"), std::min(encoding.size(), longestInspectedText));
    return encoding;
}

const WordList& outputsOf(const Predictor& model) {
    if (model.outputs() != nullptr) return *model.outputs();
    throw Error("This model does not end in one softmax over tokens or classes, so it has no answer to explain.");
}

WordId outputNamed(const Predictor& model, const std::string& typed, std::string_view text) {
    const WordList& outputs = outputsOf(model);
    if (dynamic_cast<const Labeller*>(&model) != nullptr) return classNamed(outputs, typed);
    // A word follows the text after a space, which some tokenisers make part of the token.
    const bool follows = hasWordCharacter(typed) && !isAsciiSpace(typed.front()) && !isAsciiSpace(text.back());
    std::vector<Encoding::Token> tokens = ordinaryTokens(model, follows ? ' ' + typed : typed);
    if (follows && tokens.size() > 1 && trimmed(tokens.front().spelling).empty()) tokens.erase(tokens.begin());
    const bool unknown = tokens.size() == 1 && (tokens[0].name == unknownSymbol || tokens[0].name == "[UNK]");
    if (const auto found = tokens.size() == 1 && !unknown ? outputs.find(tokens[0].name) : std::nullopt) return *found;
    // A special token, or a continuation such as ##ing, is typed by its name.
    if (const auto named = outputs.find(typed); named && typed.find_first_of("#<[") == 0) return *named;
    if (tokens.size() <= 1) throw Error("{} is not in this model's vocabulary.", inQuotes(typed));
    throw Error("{} is {} to this model: {}. Choose a word that is one token.", inQuotes(typed),
                countOf(tokens.size(), "token"), join(Encoding{tokens}.each(&Encoding::Token::name), " | "));
}

Declaration logitTargetOptions() {
    return {textOption("answer", "The token or class to explain. By default it is the most probable one."),
            textOption("versus", "Another token or class, whose logit is subtracted from the answer's.")};
}

ChosenTarget::ChosenTarget(const QueryContext& context, const Predictor& model, const Encoding& encoding) {
    const WordList& outputs = outputsOf(model);
    if (const std::string typed = context.options.text("answer"); !typed.empty()) {
        ids.answer = outputNamed(model, typed, context.argument());
    } else {
        const std::vector<double> all = model.outputProbabilities(encoding);
        ids.answer = std::ranges::max_element(all) - all.begin();
    }
    answer = outputs[ids.answer];
    if (const std::string typed = context.options.json().value("versus", ""); !typed.empty()) {
        ids.versus = outputNamed(model, typed, context.argument());
        versus = outputs[*ids.versus];
    }
    if (ids.versus == ids.answer)
        throw Error("{} is compared with itself. Choose two different answers.", inQuotes(answer));
}

std::string ChosenTarget::phrase() const {
    return "the logit of " + inQuotes(answer) + (ids.versus ? " minus that of " + inQuotes(versus) : "");
}

std::string ChosenTarget::caveat() const {
    return ids.versus ? ""
                      : "One logit alone can mislead, since raising all logits alike changes no probability. Compare "
                        "it with a second answer.";
}

std::string headName(Head head) {
    return fmt::format("{}.{}", head.layer + 1, head.index + 1);
}

}  // namespace lexiscope

#include "core/eval/generation.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/base/strings.h"

namespace lexiscope {

std::vector<Prediction> likeliest(const std::vector<double>& distribution, size_t count) {
    std::vector<Prediction> all;
    for (WordId token = 0; token < distribution.size(); ++token) {
        if (std::isnan(distribution[token]))
            throw Error("This history never occurred, so maximum likelihood is undefined after it (0 / 0).");
        if (distribution[token] > 0) all.push_back({token, distribution[token]});
    }
    const auto before = [](const Prediction& a, const Prediction& b) {
        return std::pair(b.probability, a.token) < std::pair(a.probability, b.token);
    };
    if (count < all.size()) {
        std::ranges::nth_element(all, all.begin() + static_cast<ptrdiff_t>(count), before);
        all.resize(count);
    }
    std::ranges::sort(all, before);
    return all;
}

double unseenMass(const NgramLm& model, const LmText& text, const std::vector<double>& distribution) {
    double share = 1;
    for (const WordId word : model.seenAfter(text.sentenceBefore(text.tokens.size())))
        share -= word < distribution.size() ? distribution[word] : 0;
    return std::max(0.0, share);
}

const Declaration& generationDeclaration() {
    static const Declaration declaration{
        Setting{"decoder", "Decoder", "sample",
                "Sampling, greedy decoding, or blockwise (speculative) decoding with a GPT. A masked model fills a "
                "span in parallel or, by default, refines it by mask-predict."}
            .oneOf({"sample", "greedy", "blockwise", "parallel", "mask-predict"}),
        Setting{"tokens", "Tokens", 60, "How many tokens to add. A masked model adds 4 by default."}.between(1, 100000),
        Setting{"passes", "Passes", 4, "Refinement passes of mask-predict; at most one for each token."}.atLeast(1),
        Setting{"block", "Block", 8, "For blockwise decoding, the most draft tokens in a pass."}.between(1, 256),
        Setting{"samples", "Samples", 1, "Sample this many texts, and count how often each occurs."}.between(1, 100000),
        Setting{"temperature", "Temperature", 1.0, "Below 1 favours probable tokens; 0 is greedy."}.atMost(100),
        Setting{"top-k", "Top-k", 0, "Sample only from the k most probable tokens; 0 keeps all."}.asAdvanced(),
        Setting{"top-p", "Top-p", 1.0,
                "Nucleus sampling: sample only from the most probable tokens that together reach this probability."}
            .atMost(1)
            .asAdvanced(),
        Setting{"seed", "Seed", 1, "The same seed gives the same text."}.atMost(UINT32_MAX),
    };
    return declaration;
}

std::vector<Prediction> samplingDistribution(const std::vector<double>& distribution, const Settings& settings) {
    const double temperature = settings.real("temperature");
    const size_t top = settings.text("decoder") == "greedy" || temperature == 0 ? 1 : settings.count("top-k");
    std::vector<Prediction> candidates = likeliest(distribution, top > 0 ? top : SIZE_MAX);
    const auto rescale = [&] {
        double total = 0;
        for (const Prediction& each : candidates) total += each.probability;
        for (Prediction& each : candidates) each.probability /= total;
    };
    const double largest = candidates.at(0).probability;
    for (Prediction& each : candidates) each.probability = std::pow(each.probability / largest, 1 / temperature);
    rescale();
    size_t kept = 0;
    double reached = 0;
    for (const double wanted = settings.real("top-p"); kept < candidates.size() && (kept == 0 || reached < wanted);)
        reached += candidates[kept++].probability;
    candidates.resize(kept);
    rescale();
    return candidates;
}

WordId drawToken(const std::vector<double>& distribution, const Settings& settings, Random& random) {
    const std::vector<Prediction> candidates = samplingDistribution(distribution, settings);
    size_t pick = 0;
    for (double left = random.uniform(); pick + 1 < candidates.size() && (left -= candidates[pick].probability) >= 0;)
        ++pick;
    return candidates[pick].token;
}

std::string_view DecodingPass::nameOf(Status status) {
    constexpr std::array names{"kept", "written", "accepted", "rejected", "masked again", "code"};
    return names.at(static_cast<size_t>(status));
}

std::vector<DecodingPass::Token> Generation::lineAfter(size_t count) const {
    std::vector<DecodingPass::Token> line;
    for (size_t i = 0; i < std::min(count, passes.size()); ++i) {
        line.resize(passes[i].first);
        line.insert(line.end(), passes[i].tokens.begin(), passes[i].tokens.end());
    }
    if (count == 0) return line;
    for (size_t i = 0; i < (count > passes.size() ? line.size() : passes[count - 1].first); ++i)
        line[i].status = DecodingPass::Status::Earlier;
    return line;
}

void appendToken(const Lexicon& lexicon, WordId token, LmText& text) {
    text.tokens.push_back(token);
    if (token == lexicon.end()) text.sentenceEnds.push_back(text.tokens.size());
}

Continuation::Continuation(const Lexicon& lexicon, std::string_view prompt)
    : lexicon_(lexicon), prompt_(prompt), text_(lexicon.encode(prompt, true)) {
    if (const auto opening = lexicon.opening(); opening && lexicon.readsNoBos() && text_.tokens.empty())
        text_.tokens = {*opening};
}

void Continuation::add(WordId token, DecodingPass::Status status) {
    const bool opening = text_.sentenceBefore(text_.tokens.size()).empty() || (added() == 0 && prompt_.ends_with(' '));
    if (!opening && token != lexicon_.end()) made_.text += lexicon_.separatorBefore(token);
    made_.text += lexicon_.spelling(token);
    made_.tokens.push_back(token);
    made_.passes.back().tokens.push_back({made_.names.emplace_back(lexicon_.name(token)), status});
    appendToken(lexicon_, token, text_);
}

void Continuation::reject(WordId token) {
    made_.passes.back().tokens.push_back({std::string(lexicon_.name(token)), DecodingPass::Status::Rejected});
}

Generation Continuation::finish() && {
    made_.text = qString(made_.text).toStdString();  // Byte-level tokens may end within a character.
    // SentencePiece puts a space before the first word of a text.
    const PieceTokenizer* imported = lexicon_.importedTokenizer();
    if (imported != nullptr && imported->rules().sentencePiece && prompt_.empty() && made_.text.starts_with(' '))
        made_.text.erase(0, 1);
    made_.whole = prompt_ + made_.text;
    made_.copied.resize(added());
    return std::move(made_);
}

TokenChooser tokenChooser(const CausalLm& model, const Settings& settings) {
    // Greedy decoding needs no softmax if the model can give its argmax directly.
    if (CausalLm::DraftVerifier best = settings.text("decoder") == "greedy" ? model.draftVerifier() : nullptr)
        return [best = std::move(best)](const LmText& text) { return best(text, {}).front(); };
    return [&settings, next = model.incrementalDecoder(), random = Random(settings.count("seed"))](
               const LmText& text) mutable { return drawToken(next(text), settings, random); };
}

Generation generate(const CausalLm& model, std::string_view prompt, const Settings& settings,
                    const Progress& progress) {
    Continuation line(model.lexicon(), prompt);
    const TokenChooser next = tokenChooser(model, settings);
    for (const size_t wanted = settings.count("tokens"); line.added() < wanted;) {
        progress.step("Generating", static_cast<double>(line.added()) / static_cast<double>(wanted));
        line.beginPass();
        line.add(next(line.text()));
    }
    return std::move(line).finish();
}

size_t copiedLength(const Lexicon& lexicon) {
    return lexicon.textSettings().tokenizer == TextSettings::Tokenizer::Chars ? 30 : 6;
}

void markCopied(Generation& generation, const LmText& training, size_t length) {
    const auto bytesAt = [length](std::span<const WordId> tokens, size_t position) {
        return std::string_view(reinterpret_cast<const char*>(tokens.data() + position), length * sizeof(WordId));
    };
    WordList spans;
    for (size_t i = 0; i + length <= generation.tokens.size(); ++i) spans.add(bytesAt(generation.tokens, i));
    std::set<WordId> found;
    for (size_t i = 0; i + length <= training.tokens.size(); ++i) {
        const auto span = spans.find(bytesAt(training.tokens, i));
        // A span that crosses a sentence boundary does not count as copied.
        if (span && training.sentenceBefore(i + length - 1).size() + 1 >= length) found.insert(*span);
    }
    for (size_t i = 0; i + length <= generation.tokens.size(); ++i) {
        if (found.contains(spans.add(bytesAt(generation.tokens, i))))
            std::fill_n(generation.copied.begin() + static_cast<ptrdiff_t>(i), length, true);
    }
}

}  // namespace lexiscope

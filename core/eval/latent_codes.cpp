#include "core/eval/latent_codes.h"

#include <set>

#include "core/base/strings.h"

namespace lexiscope {

Reconstruction::Reconstruction(const LatentLm& model, std::span<const WordId> text, const Progress& progress)
    : codes(model.codeCount()) {
    if (text.size() < model.tokensPerCode())
        throw Error("The text has {}, and one code stands for {}.", countOf(text.size(), "token"),
                    model.tokensPerCode());
    std::set<uint32_t> used;
    const size_t together = 1024 * model.tokensPerCode();
    for (size_t first = 0; first + model.tokensPerCode() <= text.size(); first += together) {
        progress.step("Rebuilding", static_cast<double>(first) / static_cast<double>(text.size()));
        const LatentLm::Codes some = model.encode(text.subspan(first, std::min(together, text.size() - first)));
        used.insert(some.begin(), some.end());
        for (const WordId token : model.decode(some))
            rebuilt += token == text[tokens++] && token != model.lexicon().unknown() ? 1 : 0;
    }
    codesInUse = used.size();
}

Table Reconstruction::table() const {
    return {{"Rebuilt from codes", "Tokens", "Codes in use", "Codes"},
            {{Cell::figure(formatPercent(accuracy())), Cell::integer(tokens), Cell::integer(codesInUse),
              Cell::integer(codes)}}};
}

Generation generateThroughCodes(const LatentLm& model, std::string_view prompt, const Settings& settings,
                                const Progress& progress) {
    Continuation line(model.lexicon(), prompt);
    const size_t group = model.tokensPerCode();
    // The prompt loses its first few tokens, so that it ends where a code does.
    const std::span<const WordId> given = line.text().tokens;
    LatentLm::Codes codes = model.encode(given.subspan(given.size() % group));
    const size_t start = codes.size() * group;
    const size_t wanted = settings.count("tokens");

    Random random(settings.count("seed"));
    const LatentLm::IncrementalDecoder next = model.incrementalDecoder();
    std::vector<DecodingPass> passes;
    while (passes.size() * group < wanted) {
        progress.step("Generating", static_cast<double>(passes.size() * group) / static_cast<double>(wanted));
        codes.push_back(drawToken(next(codes), settings, random));
        passes.push_back({passes.size(), {{fmt::format("#{}", codes.back()), DecodingPass::Status::Code}}});
    }
    const std::vector<WordId> tokens = model.decode(codes);
    line.beginPass();
    for (const WordId token : std::span(tokens).subspan(start, wanted)) line.add(token);
    Generation made = std::move(line).finish();
    made.passes.insert(made.passes.begin(), passes.begin(), passes.end());
    return made;
}

}  // namespace lexiscope

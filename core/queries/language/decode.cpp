#include "core/queries/language/decode.h"

#include "core/base/stopwatch.h"
#include "core/eval/latent_codes.h"
#include "core/queries/language/blockwise.h"
#include "core/queries/language/span_filling.h"
#include "core/runs/run_text.h"

namespace lexiscope {
namespace {

/// A run's models, loaded and ready to write.
struct Writer {
    std::function<Generation(const Settings&, const Progress&)> write;
    const Lexicon* lexicon = nullptr;  ///< Null for a masked model.
};

Writer writerFor(ModelCache& cache, const DecodeRequest& request, const std::string& decoder) {
    const Run& run = request.run;
    const std::string_view prompt = request.prompt;
    const bool masked = hasCapability(run, MaskedLm::capability);
    const bool fills = decoder == "parallel" || decoder == "mask-predict";
    if (masked && !fills)
        throw Error("{} is a masked model. Its decoders are parallel and mask-predict.", inQuotes(run.name));
    if (fills && !masked) throw Error("The {} decoder needs a masked model, such as a BERT.", decoder);
    if (request.draft && decoder != "blockwise") throw UsageError("--draft is for --decoder blockwise.");
    if (masked) {
        return {[prompt, model = cache.model<MaskedLm>(run)](const Settings& settings, const Progress& progress) {
            return fillSpan(*model, prompt, settings, progress);
        }};
    }
    if (hasCapability(run, LatentLm::capability)) {
        if (decoder == "blockwise") throw Error("This model writes codes. Its decoders are sample and greedy.");
        const auto model = cache.model<LatentLm>(run);
        return {[=](const Settings& settings, const Progress& progress) {
                    return generateThroughCodes(*model, prompt, settings, progress);
                },
                &model->lexicon()};
    }
    auto model = cache.model<CausalLm>(run);
    if (const auto* ngrams = dynamic_cast<const NgramLm*>(model.get()); ngrams != nullptr && request.alpha > 0) {
        if (auto changed = ngrams->withAlpha(request.alpha)) model = std::move(changed);
    }
    const auto draft = request.draft ? cache.model<CausalLm>(*request.draft) : nullptr;
    return {[=](const Settings& settings, const Progress& progress) {
                if (decoder != "blockwise") return generate(*model, prompt, settings, progress);
                return generateBlockwise(*model, draft ? draftWith(*draft, model->lexicon()) : draftFromRepeats, prompt,
                                         settings, progress);
            },
            &model->lexicon()};
}

/// Tokenisers differ in what they do with case and spaces.
std::string lettersOf(std::string_view text) {
    std::string letters = qString(text).toLower().toStdString();
    std::erase_if(letters, isAsciiSpace);
    return letters;
}

std::vector<Decoded::Drawn> drawMany(Workspace& workspace, const Run& run, const Writer& writer,
                                     const Settings& settings, const Progress& progress) {
    std::map<std::string, size_t> counts;
    Json own = settings.json();
    const size_t wanted = settings.count("samples");
    for (size_t i = 0; i < wanted; ++i) {
        progress.step("Drawing", static_cast<double>(i) / static_cast<double>(wanted));
        own["seed"] = static_cast<uint32_t>(settings.count("seed") + i);
        ++counts[writer.write({generationDeclaration(), own}, {.stopRequested = progress.stopRequested}).text];
    }
    const std::string training =
        run.corpora.empty() ? ""
                            : lettersOf(loadCorpus(workspace, findCorpus(workspace, run.corpora.at("train"))).text);
    std::vector<Decoded::Drawn> drawn;
    for (const auto& [text, count] : counts) {
        drawn.push_back({text, count, std::nullopt});
        if (!run.corpora.empty()) drawn.back().inTraining = training.find(lettersOf(text)) != std::string::npos;
    }
    std::ranges::stable_sort(drawn, std::greater(), &Decoded::Drawn::count);
    return drawn;
}

}  // namespace

bool canGenerate(const Run& run) {
    return hasCapability(run, CausalLm::capability) || hasCapability(run, MaskedLm::capability) ||
           hasCapability(run, LatentLm::capability);
}

Json usualDecoding(const Run& run) {
    return hasCapability(run, MaskedLm::capability) ? Json{{"decoder", "mask-predict"}, {"tokens", 4}} : Json::object();
}

Decoded::Decoded(ModelCache& cache, const DecodeRequest& request, const Progress& progress) {
    Json given = usualDecoding(request.run);
    if (request.draft) given["decoder"] = "blockwise";
    given.update(request.given);
    const Settings settings(generationDeclaration(), given);
    decoder = settings.text("decoder");
    const Writer writer = writerFor(cache, request, decoder);
    const Stopwatch watch;
    made = writer.write(settings, progress);
    seconds = watch.seconds();

    Workspace workspace(cache.workspace());
    if (writer.lexicon != nullptr && !request.run.corpora.empty()) {
        copiedLength = lexiscope::copiedLength(*writer.lexicon);
        markCopied(made, writer.lexicon->encode(*loadTrainingData(workspace, request.run, progress).train),
                   copiedLength);
    }
    if (request.judge) {
        const bool inside = writer.lexicon == nullptr && hasMask(request.prompt);
        judged = perplexityAfter(*cache.model<CausalLm>(*request.judge), inside ? "" : request.prompt, made.whole);
    }
    if (settings.count("samples") > 1) samples = drawMany(workspace, request.run, writer, settings, progress);
}

std::optional<size_t> Decoded::novel() const {
    if (samples.empty() || !samples.front().inTraining) return std::nullopt;
    size_t count = 0;
    for (const Drawn& each : samples) count += each.inTraining == true ? 0 : each.count;
    return count;
}

Table Decoded::sampleTable() const {
    Table table{{"Text", "Draws", "In the training text"}};
    for (const auto& [text, count, inTraining] : samples) {
        table.rows.push_back({qString(trimmed(text)).replace('\n', " ⏎ ").toStdString(), Cell::integer(count),
                              inTraining ? (*inTraining ? "yes" : "no") : "unknown"});
    }
    return table;
}

Json Decoded::json() const {
    Json result{{"text", made.text},  {"passes", made.passes.size()}, {"tokens", Json::array()},
                {"decoder", decoder}, {"seconds", seconds},           {"whole", made.whole}};
    for (size_t i = 0; i < made.names.size(); ++i)
        result["tokens"].push_back({{"token", made.names[i]}, {"copied", static_cast<bool>(made.copied[i])}});
    for (const DecodingPass& pass : made.passes) {
        Json tokens = Json::array();
        for (const auto& [name, fate] : pass.tokens)
            tokens.push_back({{"token", name}, {"fate", DecodingPass::nameOf(fate)}});
        result["replay"].push_back({{"first", pass.first}, {"tokens", tokens}});
    }
    if (judged) result["judge"] = judged->json();
    for (const auto& [text, count, inTraining] : samples) {
        result["samples"].push_back(
            {{"text", text}, {"count", count}, {"in_training", inTraining ? Json(*inTraining) : Json()}});
    }
    if (const auto count = novel()) result["novel"] = *count;
    return result;
}

}  // namespace lexiscope

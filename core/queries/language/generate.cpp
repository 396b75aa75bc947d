#include "core/queries/language/generate.h"

#include "core/base/stopwatch.h"
#include "core/eval/latent_codes.h"
#include "core/queries/language/blockwise.h"
#include "core/queries/language/language_model.h"
#include "core/queries/language/span_filling.h"
#include "core/runs/run_report.h"
#include "core/runs/run_text.h"

namespace lexiscope {
namespace {

bool fillsMasks(const std::string& decoder) {
    return decoder == "parallel" || decoder == "mask-predict";
}

/// Generates text with a run's loaded models.
struct TextGenerator {
    std::function<Generation(const Settings&, const Progress&)> write;
    const Lexicon* lexicon = nullptr;  ///< Null for a masked model.
};

TextGenerator generatorFor(QueryContext& context, const std::string& decoder) {
    const Run& run = context.run();
    const std::string prompt = context.argument();
    const bool masked = hasCapability(run, MaskedLm::capability);
    if (masked && !fillsMasks(decoder))
        throw Error("{} is a masked model. Its decoders are parallel and mask-predict.", inQuotes(run.name));
    if (fillsMasks(decoder) && !masked) throw Error("The {} decoder needs a masked model, such as a BERT.", decoder);
    const std::optional<Run> drafter = context.runNamedBy("draft");
    if (drafter && decoder != "blockwise") throw UsageError("--draft is for --decoder blockwise.");
    if (context.options.real("alpha") > 0) languageModelOf(context);  // Throws if the run has no α.
    if (masked) {
        return {[prompt, model = context.model<MaskedLm>()](const Settings& settings, const Progress& progress) {
            return fillSpan(*model, prompt, settings, progress);
        }};
    }
    if (hasCapability(run, LatentLm::capability)) {
        if (decoder == "blockwise") throw Error("This model writes codes. Its decoders are sample and greedy.");
        const auto model = context.model<LatentLm>();
        return {[=](const Settings& settings, const Progress& progress) {
                    return generateThroughCodes(*model, prompt, settings, progress);
                },
                &model->lexicon()};
    }
    const auto model = languageModelOf(context);
    const auto draft = drafter ? context.model<CausalLm>(*drafter) : nullptr;
    return {[=](const Settings& settings, const Progress& progress) {
                if (decoder != "blockwise") return generate(*model, prompt, settings, progress);
                return generateBlockwise(*model, draft ? draftWith(*draft, model->lexicon()) : draftFromRepeats, prompt,
                                         settings, progress);
            },
            &model->lexicon()};
}

/// Removes case and spaces, which tokenisers treat differently.
std::string lettersOf(std::string_view text) {
    std::string letters = qString(text).toLower().toStdString();
    std::erase_if(letters, isAsciiSpace);
    return letters;
}

std::vector<Decoded::Drawn> drawMany(Workspace& workspace, const Run& run, const TextGenerator& generator,
                                     const Settings& settings, const Progress& progress) {
    std::map<std::string, size_t> counts;
    Json own = settings.json();
    const size_t wanted = settings.count("samples");
    for (size_t i = 0; i < wanted; ++i) {
        progress.step("Drawing", static_cast<double>(i) / static_cast<double>(wanted));
        own["seed"] = static_cast<uint32_t>(settings.count("seed") + i);
        ++counts[generator.write({generationDeclaration(), own}, {.stopRequested = progress.stopRequested}).text];
    }
    const std::string training =
        !run.hasData() ? "" : lettersOf(loadCorpus(workspace, findCorpus(workspace, run.corpora.at("train"))).text);
    std::vector<Decoded::Drawn> drawn;
    for (const auto& [text, count] : counts) {
        drawn.push_back({text, count, std::nullopt});
        if (run.hasData()) drawn.back().inTraining = training.find(lettersOf(text)) != std::string::npos;
    }
    std::ranges::stable_sort(drawn, std::greater(), &Decoded::Drawn::count);
    return drawn;
}

Table replayTable(const Generation& made) {
    Table table{{"Pass", "Tokens"}};
    for (const DecodingPass& pass : made.passes) {
        Words tokens;
        for (const auto& [name, status] : pass.tokens) {
            const bool plain = status == DecodingPass::Status::Written || status == DecodingPass::Status::Code;
            tokens.push_back(plain ? name : fmt::format("{} ({})", name, DecodingPass::nameOf(status)));
        }
        table.rows.push_back({Cell::integer(table.rows.size() + 1), join(tokens, " ")});
    }
    return table;
}

}  // namespace

Signature Decoded::signature() {
    return {
        "generate",
        "Continue a text, or fill its masks.",
        {CausalLm::capability, MaskedLm::capability, LatentLm::capability},
        {runArgument(), {"TEXT", "The text so far; it may be empty. A masked model fills each [MASK]."}},
        generationDeclaration() +
            Declaration{
                textOption("draft", "The draft model for blockwise decoding; by default, n-grams of the text so far."),
                textOption("judge", "Give the generated text's perplexity under this run."), alphaOption(),
                precisionOption()},
        {switchOption("replay", "List what each forward pass did.")}};
}

std::string suitableDecoder(const Run& run, const std::string& chosen) {
    if (hasCapability(run, MaskedLm::capability)) return fillsMasks(chosen) ? chosen : "mask-predict";
    const bool verifies = hasCapability(run, CausalLm::capability) && hasCapability(run, Attention::capability);
    return fillsMasks(chosen) ? "sample" : chosen == "blockwise" && !verifies ? "greedy" : chosen;
}

Json usualDecoding(const Run& run) {
    return hasCapability(run, MaskedLm::capability) ? Json{{"decoder", "mask-predict"}, {"tokens", 4}} : Json::object();
}

Decoded::Decoded(QueryContext& context) {
    const Run& run = context.run();
    const Progress& progress = context.progress;
    const std::optional<Run> judge = context.runNamedBy("judge");
    Json given = usualDecoding(run);
    if (!context.options.text("draft").empty()) given["decoder"] = "blockwise";
    given.update(context.givenAmong(generationDeclaration()));
    const Settings settings(generationDeclaration(), given);
    decoder = settings.text("decoder");
    precision = context.options.text("precision");
    const TextGenerator generator = generatorFor(context, decoder);
    const Stopwatch watch;
    made = generator.write(settings, progress);
    seconds = watch.seconds();

    Workspace& workspace = context.workspace();
    if (generator.lexicon != nullptr && run.hasData()) {
        copiedLength = lexiscope::copiedLength(*generator.lexicon);
        markCopied(made, encodedFor(*generator.lexicon, loadTrainingData(workspace, run, progress), "train", progress),
                   copiedLength);
    }
    if (judge) {
        const bool inside = generator.lexicon == nullptr && hasMask(context.argument());
        judged = perplexityAfter(*context.model<CausalLm>(*judge), inside ? "" : context.argument(), made.whole);
    }
    if (settings.count("samples") > 1) samples = drawMany(workspace, run, generator, settings, progress);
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

Report Decoded::report(QueryContext& context) const {
    Json result{{"text", made.text},  {"passes", made.passes.size()}, {"tokens", Json::array()}, {"decoder", decoder},
                {"seconds", seconds}, {"whole", made.whole},          {"precision", precision}};
    for (size_t i = 0; i < made.names.size(); ++i)
        result["tokens"].push_back({{"token", made.names[i]}, {"copied", static_cast<bool>(made.copied[i])}});
    for (const DecodingPass& pass : made.passes) {
        Json tokens = Json::array();
        for (const auto& [name, status] : pass.tokens)
            tokens.push_back({{"token", name}, {"fate", DecodingPass::nameOf(status)}});
        result["replay"].push_back({{"first", pass.first}, {"tokens", tokens}});
    }
    if (judged) result["judge"] = judged->json();
    for (const auto& [text, count, inTraining] : samples) {
        result["samples"].push_back(
            {{"text", text}, {"count", count}, {"in_training", inTraining ? Json(*inTraining) : Json()}});
    }
    if (const auto count = novel()) result["novel"] = *count;

    Report out{std::move(result), made.whole + '\n'};
    for (const char* option : {"draft", "judge"}) {
        if (const auto other = context.runNamedBy(option); other && !unfinishedNote(*other).empty())
            out.warnings.push_back(unfinishedNote(*other));
    }
    std::string& cost = out.remarks.emplace_back(
        fmt::format("{} in {} {} and {:.0f} ms.", countOf(made.tokens.size(), "token"), made.passes.size(),
                    made.passes.size() == 1 ? "pass" : "passes", 1e3 * seconds));
    if (judged)
        cost += fmt::format(" Perplexity under {}: {}, with {} as <unk>.", inQuotes(context.options.text("judge")),
                            Cell::real(judged->value(), 1).text, formatPercent(judged->unknownRate()));
    if (const auto copied = std::ranges::count(made.copied, true); copied > 0)
        out.remarks.push_back(
            fmt::format("{} of these tokens lie in spans of {} or more that are copied from the training text.", copied,
                        copiedLength));
    if (context.options.flag("replay")) out.text += '\n' + replayTable(made).toText();
    if (!samples.empty()) out.text += '\n' + sampleTable().toText();
    if (const auto count = novel())
        out.text += fmt::format("{} of {} are not in the training text.\n", *count, context.options.count("samples"));
    return out;
}

}  // namespace lexiscope

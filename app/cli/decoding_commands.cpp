#include "app/cli/command.h"
#include "core/queries/language/decode.h"

namespace lexiscope::cli {
namespace {

Table replayTable(const Generation& made) {
    Table table{{"Pass", "Tokens"}};
    for (const DecodingPass& pass : made.passes) {
        std::vector<std::string> tokens;
        for (const auto& [name, fate] : pass.tokens) {
            const bool plain = fate == DecodingPass::Fate::Written || fate == DecodingPass::Fate::Code;
            tokens.push_back(plain ? name : fmt::format("{} ({})", name, DecodingPass::nameOf(fate)));
        }
        table.rows.push_back({Cell::integer(table.rows.size() + 1), join(tokens, " ")});
    }
    return table;
}

Reply generateText(Invocation& invocation) {
    const auto named = [&](const char* option) {
        const std::string reference = invocation.options.text(option);
        return reference.empty() ? std::nullopt : std::optional(invocation.questioned(reference));
    };
    if (invocation.options.real("alpha") > 0) languageModelOf(invocation);  // refuses a run that has no α
    ModelCache cache(invocation.workspace().folder());
    const Decoded decoded(
        cache,
        {invocation.run(), invocation.arguments.at("TEXT"), invocation.givenAmong(generationDeclaration()),
         named("draft"), named("judge"), invocation.options.real("alpha")},
        invocation.terminal.progress());
    const Generation& made = decoded.made;
    std::string cost =
        fmt::format("{} in {} {} and {:.0f} ms.", countOf(made.tokens.size(), "token"), made.passes.size(),
                    made.passes.size() == 1 ? "pass" : "passes", 1e3 * decoded.seconds);
    if (decoded.judged) {
        cost += fmt::format(" Perplexity under {}: {}, with {} as <unk>.", inQuotes(invocation.options.text("judge")),
                            Cell::real(decoded.judged->value(), 1).text, formatPercent(decoded.judged->unknownRate()));
    }
    invocation.terminal.say(cost);
    if (const auto copied = std::ranges::count(made.copied, true); copied > 0) {
        invocation.terminal.say(
            fmt::format("{} of these tokens lie in spans of {} or more that are copied from the training text.", copied,
                        decoded.copiedLength));
    }
    Reply reply{decoded.json(), made.whole + '\n'};
    if (invocation.options.flag("replay")) reply.text += '\n' + replayTable(made).toText();
    if (!decoded.samples.empty()) reply.text += '\n' + decoded.sampleTable().toText();
    if (const auto novel = decoded.novel())
        reply.text +=
            fmt::format("{} of {} are not in the training text.\n", *novel, invocation.options.count("samples"));
    return reply;
}

}  // namespace

std::vector<Command> decodingCommands() {
    return {
        {.name = "generate",
         .help = "Continue a text, or fill its gaps.",
         .arguments = {runArgument(), {"TEXT", "The text so far; it may be empty. A masked model fills each [MASK]."}},
         .options =
             generationDeclaration() +
             Declaration{
                 textOption("draft", "The run that guesses for blockwise; by default, n-grams of the text so far."),
                 textOption("judge", "Give the text's perplexity under this run."),
                 switchOption("replay", "List what each pass did."), alphaOption()},
         .run = generateText}};
}

}  // namespace lexiscope::cli

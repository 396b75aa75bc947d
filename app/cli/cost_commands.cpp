#include "app/cli/command.h"
#include "core/base/text_reader.h"
#include "core/queries/compare/context_report.h"
#include "core/queries/compare/layer_costs.h"
#include "core/queries/compare/length_report.h"

namespace lexiscope::cli {
namespace {

Reply measureCosts(Invocation& invocation) {
    const LayerCosts costs(invocation.options, invocation.terminal.progress());
    return {costs.json(), costs.table().toText() +
                              "One layer, forward and backward, over n tokens on one thread. Powers are fitted to the "
                              "three longest n.\n"};
}

Reply measureReach(Invocation& invocation) {
    const Settings& options = invocation.options;
    ModelCache cache(invocation.workspace().folder());
    const ContextReport report(
        cache, invocation.runs(),
        {options.text("corpus"), options.text("encoding"), options.count("sample-words"), options.count("longest")},
        invocation.terminal.progress());
    if (std::ranges::adjacent_find(report.rows, std::not_equal_to(), &ContextReport::Row::fingerprint) !=
        report.rows.end())
        invocation.terminal.warn({"These runs have different tokens, so compare along a row and not down a column."});
    return {report.json(), fmt::format("{}Perplexity on {}. Enough is the shortest context within 2% of the best.\n",
                                       report.table().toText(), report.text)};
}

Reply testLengths(Invocation& invocation) {
    ModelCache cache(invocation.workspace().folder());
    const LengthReport report(cache, invocation.runs(), invocation.options.count("longest"),
                              invocation.options.count("examples"), invocation.terminal.progress());
    return {report.json(), report.table().toText() + "An answer counts only if all of it is right.\n"};
}

}  // namespace

std::vector<Command> costCommands() {
    const Argument runs{"RUN", "Language models.", true, true};
    return {
        {.name = "costs",
         .help = "Measure time and memory against length for attention, convolution, RNN and LSTM.",
         .options = costDeclaration(),
         .run = measureCosts},
        {.name = "reach",
         .help = "Give perplexity against the number of tokens that each model may see.",
         .arguments = {runs},
         .options = {textOption("corpus", "The text to score; by default, the end of the first run's held-out text."),
                     {.name = "sample-words",
                      .initial = 0,
                      .help = "Score so many words from its start; 0 suits the models' size."},
                     {.name = "longest",
                      .initial = ContextReport::Request().longest,
                      .help = "The longest context.",
                      .min = 1,
                      .max = 4096},
                     encodingSetting()},
         .run = measureReach},
        {.name = "lengths",
         .help = "Test runs of builtin:copy or builtin:reverse on longer sequences than they were trained on.",
         .arguments = {runs},
         .options = {{.name = "longest",
                      .initial = LengthReport::usualLongest,
                      .help = "The most letters.",
                      .min = 1,
                      .max = 500},
                     {.name = "examples",
                      .initial = LengthReport::usualExamples,
                      .help = "Of each length.",
                      .min = 1,
                      .max = 100000}},
         .run = testLengths}};
}

}  // namespace lexiscope::cli

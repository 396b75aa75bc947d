#include "core/queries/compare/compare.h"

namespace lexiscope {

Signature Compare::signature() {
    return {"compare",
            "Put runs side by side, with only the settings that differ.",
            {},
            {runsArgument("The runs to compare.")},
            {textOption("metric", "The metric, such as valid/perplexity."),
             textOption("test", "Also score the language models on this text."),
             countOption("disagreements", 0, "List this many validation sentences on which two runs differ most.")},
            {choiceOption("format", {"text", "csv", "latex"}, "How to print the table."),
             switchOption("points", "Also list every point of every curve.")}};
}

Compare::Compare(QueryContext& context)
    : comparison(context.cache, context.request.runs, context.options.text("metric"), context.options.text("test"),
                 context.progress),
      caption(comparison.caption(context.workspace())) {
    if (context.has("metric") && comparison.metric != context.options.text("metric") && !context.request.exploring) {
        throw Error("None of these runs has {}. They have {}.", inQuotes(context.options.text("metric")),
                    comparison.metrics.empty() ? "no metrics" : join(comparison.metrics, ", "));
    }
    context.request.given["metric"] = comparison.metric;
    const std::vector<Run>& runs = context.request.runs;
    if (const size_t count = context.options.count("disagreements"); count > 0) {
        if (runs.size() != 2) throw UsageError("--disagreements needs exactly two runs.");
        disagreements = disagreementsOf(context.cache, runs[0], runs[1], count, context.progress);
    }
}

Report Compare::report(QueryContext& context) const {
    const Table table = comparison.table();
    const std::string format = context.options.text("format");
    Report out{{{"metric", comparison.metric},
                {"comparable", comparison.panels.size() == 1},
                {"reason", comparison.whySplit()},
                {"rows", table.toJson()},
                {"caption", caption},
                {"warnings", comparison.warnings()}},
               format == "csv"     ? table.toCsv()
               : format == "latex" ? table.toLatex()
                                   : metricTitle(comparison.metric) + '\n' + table.toText(),
               comparison.warnings()};
    if (context.options.count("disagreements") > 0) out.add("disagreements", disagreementTable(disagreements));
    if (context.options.flag("points")) out.add("points", comparison.points());
    return out;
}

}  // namespace lexiscope

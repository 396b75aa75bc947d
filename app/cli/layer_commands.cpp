#include "app/cli/command.h"
#include "core/eval/task_scores.h"
#include "core/queries/layers/edit_effect.h"
#include "core/queries/layers/find_uses.h"
#include "core/queries/layers/layer_report.h"

namespace lexiscope::cli {
namespace {

Reply reportLayers(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const Run subject = subjectOf(invocation.run(), listRuns(workspace));
    Reply trained;
    if (invocation.options.flag("probe")) trained = trainAll(invocation, builtinProbes(subject));
    if (invocation.options.flag("probe") && invocation.options.flag("queue")) return trained;
    ModelCache cache(workspace.folder());
    const LayerReport report(cache, subject, listRuns(workspace));
    if (report.entries.empty())
        return {report.json(), "No task has been trained on this run. --probe trains three that are built in.\n",
                trained.exit};
    Reply reply{report.json(), {}, trained.exit};
    if (const Table weights = report.weightTable(); !weights.rows.empty())
        reply.text = weights.toText() + report.weightFinding() + '\n';
    for (const LayerReport::Entry& entry : report.entries) {
        if (!entry.role.empty())
            reply.text +=
                fmt::format("\n{}, on its {} data\n{}{}\n", entry.name, entry.role == "test" ? "test" : "validation",
                            report.scoreTable(entry).toText(), report.scoreFinding(entry));
    }
    return reply;
}

/// Each of `namings` is like "river=1,4", and counts uses from 1.
void nameSenses(const Words& namings, Words& senses) {
    for (const std::string& naming : namings) {
        const size_t sign = naming.rfind('=');
        for (const std::string_view each : split(std::string_view(naming).substr(sign + 1), ',')) {
            const int64_t use = sign < naming.size() ? parseNumber<int64_t>(trimmed(each)).value_or(0) : 0;
            if (use < 1 || use > std::ssize(senses))
                throw UsageError("--sense takes a name and uses from 1 to {}, as in river=1,4, not {}.", senses.size(),
                                 inQuotes(naming));
            senses[use - 1] = naming.substr(0, sign);
        }
    }
}

Reply showUses(Invocation& invocation) {
    const Settings& options = invocation.options;
    ModelCache cache(invocation.workspace().folder());
    const WordUses found = findWordUses(
        cache, invocation.run(),
        {invocation.arguments.at("WORD"), invocation.lists["sentence"], options.text("labels"), options.count("limit")},
        invocation.terminal.progress());
    const size_t layer = options.integer("layer") < 0 ? found.outline.size() - 1 : options.count("layer");
    if (layer >= found.outline.size())
        throw UsageError("--layer must be from 0 to {} for this run.", found.outline.size() - 1);
    if (options.count("near") > found.uses.size())
        throw UsageError("--near must be from 1 to {}, the number of uses.", found.uses.size());
    Words senses;
    std::ranges::transform(found.uses, std::back_inserter(senses), &WordUse::sense);
    if (options.count("clusters") > 0) senses = found.clusters(layer, options.count("clusters"));
    nameSenses(invocation.lists["sense"], senses);
    const auto [points, share] = found.map(layer);
    Table uses{{"Use", "Sense", "X", "Y", "Sentence"}};
    for (size_t i = 0; i < points.size(); ++i)
        uses.rows.push_back({Cell::integer(i + 1), senses[i], Cell::real(points[i].x, 4), Cell::real(points[i].y, 4),
                             found.uses[i].text(invocation.wantsJson ? SIZE_MAX : 7)});
    const Table likeness = found.likenessTable(senses);
    Reply reply{
        {{"layer", layer}, {"neighbors_preserved", share}, {"uses", uses.toJson()}, {"similarity", likeness.toJson()}},
        fmt::format("{}\nMean cosines\n{}", uses.toText(), likeness.toText())};
    if (options.count("near") == 0) return reply;
    Table nearest{{"Use", "Cosine", "Sentence"}};
    for (const auto [use, cosine] : found.nearest(layer, options.count("near") - 1, options.count("k")))
        nearest.rows.push_back({Cell::integer(use + 1), Cell::real(cosine, 4), found.uses[use].text(7)});
    reply.json["nearest"] = nearest.toJson();
    reply.text += fmt::format("\nNearest to use {}\n{}", options.count("near"), nearest.toText());
    return reply;
}

Reply showEdit(Invocation& invocation) {
    const Run run = invocation.run();
    const EditEffect effect(*requireCapability<Contextual>(modelOf(invocation, run), run),
                            invocation.arguments.at("TEXT"), invocation.arguments.at("EDITED"));
    Reply reply{
        {{"words", effect.words}, {"layers", Json::array()}, {"largest_unseen", effect.largestUnseen().value_or(NAN)}},
        effect.table().toText() + effect.finding() + '\n'};
    for (const EditEffect::Row& row : effect.rows)
        reply.json["layers"].push_back({{"name", row.name}, {"moves", row.moves}});
    return reply;
}

}  // namespace

std::vector<Command> layerCommands() {
    return {{.name = "layers",
             .help = "Show the layer weights and scores of the tasks that were trained on a run.",
             .arguments = {runArgument()},
             .options = {switchOption("probe", "First probe it on the three built-in tasks, with three seeds."),
                         switchOption("queue", "Only add those probes to the queue.")},
             .run = reportLayers},
            {.name = "uses",
             .help = "Map the uses of one word in a layer, and compare their senses.",
             .arguments = {runArgument(), {"WORD", "The word."}},
             .options =
                 {textOption("sentence", "A sentence of your own with the word. Give it again for more."),
                  {.name = "labels",
                   .initial = UsesRequest::usualLabels,
                   .help = "A task whose labelled uses to add, or '' for none."},
                  {.name = "limit",
                   .initial = UsesRequest().limit,
                   .help = "The most uses from the task, and from the text.",
                   .max = 2000},
                  {.name = "layer", .initial = -1, .help = "Which layer, from 0; -1 is the top.", .min = -1},
                  {.name = "clusters", .initial = 0, .help = "Take so many clusters as the senses instead.", .max = 20},
                  textOption("sense", "Name the sense of some uses, as in river=1,4. Give it again for more."),
                  {.name = "near", .initial = 0, .help = "Also list the uses nearest to this one, from 1."},
                  countOption()},
             .run = showUses},
            {.name = "edit",
             .help = "Show which states move when a word is changed.",
             .arguments = {runArgument(), {"TEXT", "A sentence."}, {"EDITED", "The same with a word changed."}},
             .options = {epochOption()},
             .run = showEdit}};
}

}  // namespace lexiscope::cli

#include <numeric>

#include "app/cli/command.h"
#include "core/queries/attention/patch_attention.h"
#include "views/pictures/picture_file.h"

namespace lexiscope::cli {
namespace {

void addHeaviestKeys(const PatchAttention& attention, PatchAttention::Scope scope, const Settings& options,
                     Reply& reply) {
    const std::string typed = options.text("at");
    const std::vector<std::string_view> parts = split(typed, ',');
    const auto x = parseNumber<int64_t>(trimmed(parts.front()));
    const auto y = parseNumber<int64_t>(trimmed(parts.back()));
    if (parts.size() != 2 || !x || !y || *x < 0 || *y < 0)
        throw UsageError("--at takes a column and a row, such as 70,135.");
    const Vector weights = attention.weightsFrom(*x, *y, scope);
    std::vector<size_t> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t pixel) { return weights[pixel]; });
    order.resize(std::min(order.size(), options.count("k")));
    Table table{{"X", "Y", "Weight"}};
    const size_t width = attention.noisy().width;
    for (const size_t pixel : order)
        table.rows.push_back(
            {Cell::integer(pixel % width), Cell::integer(pixel / width), Cell::significant(weights[pixel], 4)});
    reply.json["keys"] = table.toJson();
    reply.text += '\n' + table.toText();
}

Reply attendToPatches(Invocation& invocation) {
    using Scope = PatchAttention::Scope;
    const Settings& options = invocation.options;
    OpenedPicture opened = openPicture(invocation.arguments["PICTURE"]);
    if (!opened.notice.empty()) invocation.terminal.warn({opened.notice});
    const PatchAttention attention(std::move(opened.picture), options);
    std::vector<PatchAttention::Cleaned> results{attention.clean(Scope::Local, invocation.terminal.progress())};
    if (options.flag("global")) results.push_back(attention.clean(Scope::Global, invocation.terminal.progress()));
    Reply reply{{{"width", attention.noisy().width},
                 {"height", attention.noisy().height},
                 {"notice", opened.notice},
                 {"noisy_psnr", psnr(attention.original(), attention.noisy())}},
                attention.table(results).toText()};
    for (const PatchAttention::Cleaned& each : results) {
        reply.json[each.scope == Scope::Local ? "local" : "global"] = {
            {"psnr", each.psnr}, {"pairs", each.pairs}, {"seconds", each.seconds}};
    }
    if (invocation.given.contains("at")) addHeaviestKeys(attention, results.back().scope, options, reply);
    if (invocation.given.contains("noisy-out")) savePicture(attention.noisy(), options.text("noisy-out"));
    if (invocation.given.contains("out")) savePicture(results.back().picture, options.text("out"));
    return reply;
}

}  // namespace

std::vector<Command> pictureCommands() {
    return {{.name = "picture",
             .help = "Add noise to a picture, and remove it by attention between patches.",
             .arguments = {{"PICTURE", "A picture file; by default, one that the program draws.", false}},
             .options =
                 patchDeclaration() +
                 Declaration{
                     switchOption("global", "Also let every patch see every other, and use that for --at and --out."),
                     textOption("at", "List where the patch at X,Y looks most."), countOption(),
                     textOption("out", "Save the cleaned picture as a PNG."),
                     textOption("noisy-out", "Save the noisy picture as a PNG.")},
             .run = attendToPatches}};
}

}  // namespace lexiscope::cli

#include "core/queries/attention/picture.h"

#include <numeric>

namespace lexiscope {
namespace {

Table heaviestKeys(const PatchAttention& attention, PatchAttention::Scope scope, const std::string& typed,
                   size_t count) {
    const std::vector<std::string_view> parts = split(typed, ',');
    const auto x = parseNumber<int64_t>(trimmed(parts.front()));
    const auto y = parseNumber<int64_t>(trimmed(parts.back()));
    if (parts.size() != 2 || !x || !y || *x < 0 || *y < 0)
        throw UsageError("--at takes a column and a row, such as 70,135.");
    const Vector weights = attention.weightsFrom(*x, *y, scope);
    std::vector<size_t> order(weights.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t pixel) { return weights[pixel]; });
    order.resize(std::min(order.size(), count));
    Table table{{"X", "Y", "Weight"}};
    const size_t width = attention.noisy().width;
    for (const size_t pixel : order)
        table.rows.push_back(
            {Cell::integer(pixel % width), Cell::integer(pixel / width), Cell::significant(weights[pixel], 4)});
    return table;
}

}  // namespace

Signature PictureQuery::signature() {
    return {"picture",
            "Add noise to a picture, and remove it by attention between patches.",
            {},
            {{"PICTURE", "A picture file; by default, one that the program draws.", false}},
            patchDeclaration() +
                Declaration{switchOption(
                    "global", "Also let every patch attend to every other, and use that for --at and --out.")},
            {textOption("at", "List the pixels to which the patch at X,Y attends most."), topKOption(),
             textOption("out", "Save the cleaned picture as a PNG."),
             textOption("noisy-out", "Save the noisy picture as a PNG.")}};
}

PictureQuery::PictureQuery(QueryContext& context)
    : opened(openPicture(context.argument())),
      settings(context.options),
      attention(std::move(opened.picture), settings) {
    results.push_back(attention.clean(PatchAttention::Scope::Local, context.progress));
    if (settings.flag("global")) results.push_back(attention.clean(PatchAttention::Scope::Global, context.progress));
}

Report PictureQuery::report(QueryContext& context) const {
    const Settings& options = context.options;
    Report out{{{"width", attention.noisy().width},
                {"height", attention.noisy().height},
                {"notice", opened.notice},
                {"noisy_psnr", psnr(attention.original(), attention.noisy())}},
               attention.table(results).toText(),
               warningIfAny(opened.notice)};
    for (const PatchAttention::Cleaned& each : results)
        out.json[each.scope == PatchAttention::Scope::Local ? "local" : "global"] = {
            {"psnr", each.psnr}, {"pairs", each.pairs}, {"seconds", each.seconds}};
    if (context.has("at"))
        out.add("keys", heaviestKeys(attention, results.back().scope, options.text("at"), options.count("k")));
    if (context.has("noisy-out")) savePicture(attention.noisy(), options.text("noisy-out"));
    if (context.has("out")) savePicture(results.back().picture, options.text("out"));
    return out;
}

}  // namespace lexiscope

#include "core/queries/common/query.h"

#include "core/api/forward_pass.h"
#include "core/runs/command_line.h"

namespace lexiscope {

bool Signature::accepts(const Run& run) const {
    return capabilities.empty() || std::ranges::any_of(capabilities, std::bind_front(hasCapability, std::cref(run)));
}

Json Signature::key(const Request& request) const {
    Json key{name, request.arguments, declaredAmong(options, request.given), request.revision};
    for (const Run& run : request.runs)
        key.push_back({run.id, run.name, run.colour, run.weights, statusName(run.status)});
    return key;
}

std::string Signature::command(const Path& workspace, const Request& request) const {
    Words words = request.arguments;
    const auto runsAt = std::ranges::find_if(arguments, &Argument::namesRuns) - arguments.begin();
    std::ranges::transform(request.runs, std::inserter(words, words.begin() + std::min(runsAt, std::ssize(words))),
                           shortId);
    Json flags = Json::object();
    for (const Setting& option : options + display) {
        const Json value = request.given.value(option.name, Json());
        const bool switchedOff =
            value == option.initial && (value == false || value == Json("") || value == 0 || value == -1);
        if (!value.is_null() && !switchedOff) flags[option.name] = value;
    }
    return commandLine(workspace, name, words, flags);
}

void Report::add(const std::string& key, const Table& table) {
    json[key] = table.toJson();
    text += (text.empty() ? "" : "\n") + table.toText();
}

QueryContext::QueryContext(ModelCache& models, const Declaration& declared, Request& asked, const Progress& reporter)
    : cache(models), request(asked), progress(reporter) {
    for (const Setting& option : declared) {
        for (const std::string& value : all(option.name)) given_[option.name] = option.parse(value);
    }
    if (given_.value("epoch", 0.0) < 0) given_.erase("epoch");
    options = Settings(declared, given_);
}

Words QueryContext::all(const std::string& option) const {
    Words values;
    for (const Json& each : request.given.value(option, Json()))
        values.push_back(settingText(each));  // A single value iterates as a list.
    return values;
}

std::optional<Run> QueryContext::runNamedBy(const std::string& option) {
    return options.text(option).empty() ? std::nullopt : std::optional(findRun(workspace(), options.text(option)));
}

SnapshotChoice QueryContext::snapshotOf(const Run& of) {
    SnapshotChoice choice{listSnapshots(workspace(), of.id)};
    if (choice.all.empty())
        throw of.weights.empty() ? lackOfWeights(of) : Error("{} has been deleted.", inQuotes(of.name));
    const auto epoch = has("epoch") ? std::optional(options.real("epoch")) : std::nullopt;
    choice.index = epoch && !request.exploring ? snapshotNamed(choice.all, of, *epoch) : snapshotAt(choice.all, epoch);
    if (epoch && of.id == run().id) request.given["epoch"] = std::round(1000 * choice.chosen().position.epoch) / 1000;
    return choice;
}

std::string QueryContext::lowerPrecision() const {
    if (!has("precision") || options.text("precision") == "float32") return {};
    if (!hasCapability(run(), Patchable::capability))
        throw Error("{} computes in float32 only. A lower precision is for transformers.", inQuotes(run().name));
    return options.text("precision");
}

Argument runArgument() {
    return {"RUN", "A run's name or id, or the start of either."};
}

Argument runsArgument(std::string help) {
    return {"RUN", std::move(help), true, true};
}

Setting textOption(std::string name, std::string help, std::string initial) {
    return {.name = std::move(name), .initial = std::move(initial), .help = std::move(help)};
}

Setting switchOption(std::string name, std::string help) {
    return {.name = std::move(name), .initial = false, .help = std::move(help)};
}

Setting countOption(std::string name, int64_t initial, std::string help, double least, double most) {
    return {.name = std::move(name), .initial = initial, .help = std::move(help), .min = least, .max = most};
}

Setting choiceOption(std::string name, std::vector<std::string> choices, std::string help) {
    return {.name = std::move(name), .initial = choices.front(), .help = std::move(help), .choices = choices};
}

Setting topKOption() {
    return countOption("k", 10, "How many results to list.", 1);
}

Setting epochOption() {
    return {.name = "epoch",
            .initial = -1.0,
            .help = "Use the snapshot of this epoch; -1 is the best snapshot, or else the newest.",
            .min = -1};
}

Setting precisionOption() {
    Setting option = choiceOption(
        "precision", {"float32", "bfloat16", "int8"},
        "Round a transformer's weights to 16 bits, or quantise them to 8, for speed at some cost in perplexity.");
    option.label = "Precision";
    return option;
}

std::pair<size_t, size_t> cellNamed(std::string_view text, size_t rows, size_t columns) {
    const std::vector<std::string_view> parts = split(text, ':');
    const size_t row = parseNumber<int64_t>(parts.front()).value_or(0) - size_t{1};
    const size_t column = parseNumber<int64_t>(parts.back()).value_or(0) - size_t{1};
    if (parts.size() != 2 || row >= rows || column >= columns)
        throw UsageError("--cell takes ROW:COLUMN, from 1:1 to {}:{}.", rows, columns);
    return {row, column};
}

Json rowsOf(std::span<const float> values, size_t width) {
    Json rows = Json::array();
    for (size_t first = 0; first < values.size(); first += width) rows.push_back(values.subspan(first, width));
    return rows;
}

Json roundedRows(std::span<const float> values, size_t width) {
    Json rows = rowsOf(values, width);
    for (Json& row : rows) {
        for (Json& value : row) value = std::round(value.get<double>() * 1e7) / 1e7;
    }
    return rows;
}

Warnings warningIfAny(const std::string& warning) {
    return warning.empty() ? Warnings() : Warnings{warning};
}

}  // namespace lexiscope

#include "core/runs/plan.h"

#include <algorithm>

#include "core/base/footprint.h"
#include "core/base/stopwatch.h"
#include "core/base/strings.h"
#include "core/models/catalogue.h"
#include "core/nn/precision.h"
#include "core/platform/machine.h"
#include "core/runs/run_tasks.h"
#include "core/runs/run_text.h"
#include "core/runs/sources.h"
#include "core/text/builtin.h"
#include "core/text/overlap.h"
#include "core/text/text_settings.h"

namespace lexiscope {
namespace {

/// Fills in the settings and data of a plan whose corpora are read. `earlier`, if given, has the same corpora.
void planTexts(RunPlan& plan, Json given, const RunPlan* earlier, const Progress& progress) {
    const Family& family = *plan.family;
    given = withTextDefaults(given, allowedAmong(family.declaration, plan.corpora.at("train")->textDefaults));
    const TextSettings textSettings(Settings(family.declaration, given));
    const bool sameTokens =
        earlier != nullptr && earlier->tokenized.train && TextSettings(earlier->settings) == textSettings;
    for (const auto& [role, corpus] : plan.corpora) {
        const auto text =
            sameTokens
                ? earlier->tokenized.at(role)
                : std::make_shared<const TokenizedText>(tokenize(corpus->text, textSettings, Spans::Drop, progress));
        if (text->tokens.empty()) throw Error("{} has no words, only punctuation or marks.", corpus->source);
        plan.tokenized.at(role) = text;
        for (const Warnings* more : {&corpus->warnings, &text->warnings})
            plan.warnings.insert(plan.warnings.end(), more->begin(), more->end());
    }
    // A corpus on one endless line has few sentences too, but is not small.
    const TokenizedText& train = *plan.tokenized.train;
    const bool small = train.sentenceEnds.size() < 100 && train.tokens.size() < 100000;
    if (const std::string changes = small ? adoptSmallDefaults(family, given) : ""; !changes.empty())
        plan.warnings.push_back(fmt::format("The text has only {}, so this run uses {}.",
                                            countOf(train.sentenceEnds.size(), "sentence"), changes));
    Json resolved = family.defaultsFor ? family.defaultsFor(train, given) : Json::object();
    resolved.update(given);
    plan.settings = Settings(family.declaration, resolved);
    for (const char* role : {"valid", "test"}) {
        if (plan.tokenized.at(role))
            std::ranges::move(sharedSentences(*plan.tokenized.at(role), plan.corpora.at(role)->name, train),
                              std::back_inserter(plan.warnings));
    }
    plan.data = asTrainedOn(plan.tokenized, plan.settings);
    for (const std::string& warning : plan.data.train->warnings) {
        if (std::ranges::count(plan.warnings, warning) == 0) plan.warnings.push_back(warning);
    }
}

/// Sets the precision that this processor will really train in, so that the run records it and resumes with it.
void settlePrecision(RunPlan& plan) {
    Json settings = plan.settings.json();
    const std::string asked = settings.value("precision", "float32");
    const bool lacking = asked == "bfloat16" && !kernels::hasBfloat16();
    if (asked != "auto" && !lacking) return;
    if (lacking) plan.warnings.emplace_back("This processor has no bfloat16, so the run uses float32.");
    settings["precision"] = lacking ? "float32" : nn::nameOf(kernels::fastestPrecision());
    plan.settings = Settings(plan.family->declaration, settings);
}

/// Throws if the request has data that its family cannot take.
void requireRoles(const Family& family, const RunRequest& request) {
    const bool isText = family.learnsFrom == Family::Data::Text;
    if (!request.sources.contains("train"))
        throw UsageError("Name the {} to train on with --{}.", isText ? "text" : "data", isText ? "corpus" : "task");
    for (const char* role : {"train", "valid", "test"}) {
        if (!request.sources.contains(targetRole(role))) continue;
        if (family.learnsFrom != Family::Data::Translations) throw UsageError("Only a translator takes a target text.");
        if (!request.sources.contains(role)) throw UsageError("--{} needs --{} too.", targetRole(role), role);
    }
}

/// Estimates the memory and disk that the run needs, including the program and the text.
Estimate measured(const RunPlan& plan, const Settings& settings) {
    constexpr uint64_t programBytes = 38'000'000;
    Estimate estimate = plan.family->measure(plan.data, settings);
    uint64_t textBytes = 0;
    for (const auto& [role, corpus] : plan.corpora) textBytes += corpus->text.size();
    // Reading holds the text and a growing list of tokens, and training holds only the tokens, unless either is large
    // enough to be mapped from disk. Labelled examples take several times the memory of their text.
    const auto unlessMapped = [](uint64_t bytes) { return bytes < smallestMappedBlock ? bytes : 0; };
    constexpr uint64_t bytesForAType = 40;
    const TokenizedText* text = plan.data.train.get();
    const uint64_t tokenBytes =
        text != nullptr ? unlessMapped(text->tokens.size() * sizeof(WordId)) + bytesForAType * text->types.size()
                        : 12 * textBytes;
    estimate.memoryBytes =
        programBytes + tokenBytes + std::max(estimate.memoryBytes, unlessMapped(textBytes) + tokenBytes);
    estimate.diskBytes += textBytes / 2;
    return estimate;
}

void requireRoom(const RunPlan& plan, uint64_t memory, uint64_t disk) {
    const auto fits = [&](const Estimate& estimate) {
        return estimate.memoryBytes <= memory && estimate.diskBytes <= disk;
    };
    if (fits(plan.estimate)) return;

    std::vector<std::string> remedies;
    const auto helps = [&](const Json& changes) {
        Json smaller = plan.settings.json();
        smaller.update(changes);
        try {
            if (!fits(measured(plan, Settings(plan.family->declaration, smaller)))) return false;
        } catch (const Error&) {
            return false;  // These settings are incompatible, such as a width that the heads do not divide.
        }
        std::vector<std::string> flags;
        for (const auto& [name, value] : changes.items())
            flags.push_back(fmt::format("--{} {}", name, settingText(value)));
        remedies.push_back(join(flags, " "));
        return true;
    };
    for (const std::string& name : plan.family->sizeSettings) {
        const double least = std::ranges::find(plan.family->declaration, name, &Setting::name)->min;
        const int64_t unit = name == "dim" ? plan.settings.json().value("heads", 1) : 1;
        for (int64_t value = plan.settings.integer(name) * 3 / 4 / unit * unit;
             static_cast<double>(value) >= std::max(1.0, least); value = value * 3 / 4 / unit * unit) {
            if (helps({{name, value}})) break;
        }
    }
    for (const Json& saving : plan.family->savings) {
        if (remedies.empty()) helps(saving);
    }
    const bool shortOfMemory = plan.estimate.memoryBytes > memory;
    throw Error("This run needs {} of {}, and {} is free. {}",
                formatBytes(shortOfMemory ? plan.estimate.memoryBytes : plan.estimate.diskBytes),
                shortOfMemory ? "memory" : "disk", formatBytes(shortOfMemory ? memory : disk),
                remedies.empty() ? (plan.family->tunes() ? "Use a smaller base." : "Use a smaller corpus.")
                                 : fmt::format("It would fit with {}.", join(remedies, " or ")));
}

}  // namespace

void RunRequest::change(const Json& changes) {
    if (changes.contains("tokenizer") && changes["tokenizer"] != settings.value("tokenizer", Json())) {
        for (const char* implied : {"fold-case", "punctuation", "sentences", "strip-accents", "alphabet"})
            settings.erase(implied);
    }
    settings.update(changes);
}

Json withPreset(const Family& family, const RunRequest& request) {
    Json own = request.settings;
    const auto limits = [&](const std::string& name) {
        return settingText(own.value(name, Json(0))).find_first_of("123456789") != std::string::npos;
    };
    if (std::ranges::any_of(family.lengthSettings, limits)) {
        for (const std::string& name : family.lengthSettings) own.emplace(name, 0);
    }
    if (own.contains("max-seconds")) own.emplace("tokens", 0);  // Any time limit, even 0, disables the token budget.
    if (request.preset.empty()) return own;
    std::vector<std::string> names;
    for (const Preset& preset : family.presets) {
        names.push_back(preset.name);
        if (preset.name != request.preset) continue;
        Json given = preset.settings;
        given.update(own);
        return given;
    }
    throw UsageError("{} has no preset {}. Choose from {}.", family.name, inQuotes(request.preset), join(names, ", "));
}

std::string adoptSmallDefaults(const Family& family, Json& given) {
    std::vector<std::string> changed;
    for (const auto& [name, value] : family.smallTextDefaults.items()) {
        if (given.emplace(name, Json(value)).second)
            changed.push_back(fmt::format("--{} {}", name, settingText(value)));
    }
    return join(changed, " and ");
}

RunRequest duplicateRequest(const Run& run) {
    if (run.corpora.empty()) throw Error("{} was imported, so it has no training to repeat.", inQuotes(run.name));
    RunRequest request{.model = run.model, .settings = run.settings, .parents = run.parents, .bases = run.bases};
    std::erase_if(request.bases, [](const auto& base) { return base.second.weights.empty(); });
    request.parents["duplicate of"] = run.id;
    if (run.isStarter()) return request;
    for (const auto& [role, corpus] : run.corpora) request.sources[role] = storedSource(corpus);
    return request;
}

RunPlan planRun(const Path& workspace, const RunRequest& request, const Progress& progress, const RunPlan* earlier) {
    const Stopwatch watch;
    RunPlan plan{.request = request, .family = &familyNamed(request.model)};
    const Family& family = *plan.family;
    if (!family.train) throw UsageError("{} is imported, not trained.", inQuotes(family.name));
    requireRoles(family, request);
    Json given = withPreset(family, request);
    const std::string encoding = Settings(family.declaration, given).text("encoding");  // This validates `given` early.
    const uint64_t memory = request.memoryLimit.value_or(platform::availableMemory());

    // Language models use a built-in corpus's own validation set, unless --holdout is given.
    const bool holdsOut = std::ranges::count(family.declaration, "holdout", &Setting::name) > 0;
    const Builtin* builtin = findBuiltinCorpus(request.sources.at("train"));
    auto& sources = plan.request.sources;
    if (holdsOut && builtin != nullptr && !builtin->valid.empty() && !given.contains("holdout"))
        sources.emplace("valid", builtin->valid);
    if (holdsOut && sources.contains("valid")) given["holdout"] = 0.0;

    const bool sameCorpora = earlier != nullptr && earlier->request.sources == sources &&
                             earlier->settings.text("encoding") == encoding &&
                             earlier->request.reading == request.reading;
    for (const auto& [role, source] : sources) {
        const bool running = family.learnsFrom == Family::Data::Text || role == "base";
        plan.corpora[role] = sameCorpora
                                 ? earlier->corpora.at(role)
                                 : std::make_shared<Corpus>(
                                       running ? readSource(workspace, source, {encoding, request.reading}, progress)
                                               : readTaskSource(workspace, source, encoding, progress));
    }
    const bool readsText = family.learnsFrom == Family::Data::Text;
    if (readsText && !family.continuesBase()) planTexts(plan, given, sameCorpora ? earlier : nullptr, progress);
    const bool measurable = family.continuesBase() ? planContinuation(workspace, plan, given, progress)
                                                   : readsText || planTasks(workspace, plan, given);
    settlePrecision(plan);
    if (!measurable) return plan;  // The base model has no weights to measure yet.
    plan.estimate = measured(plan, plan.settings);
    plan.warnings.insert(plan.warnings.end(), plan.estimate.warnings.begin(), plan.estimate.warnings.end());
    requireRoom(plan, memory, freeDisk(workspace));
    constexpr double savedBytesPerSecond = 4e8;
    plan.estimate.seconds =
        family.timeTrial(plan.data, plan.settings) + static_cast<double>(plan.estimate.diskBytes) / savedBytesPerSecond;
    plan.seconds = watch.seconds();
    return plan;
}

Run addRun(Workspace& workspace, RunPlan& plan, Status status) {
    workspace.requireWritable();
    const Stopwatch watch;
    Run run{.name = plan.request.name,
            .model = plan.family->name,
            .status = status,
            .settings = plan.settings.json(),
            .summary = {.vocabulary = std::max(plan.estimate.vocabulary, plan.estimate.labels),
                        .dimension = plan.estimate.dimension,
                        .parameters = plan.estimate.parameters,
                        .secondsLeft = plan.estimate.seconds,
                        .plannedSeconds = plan.estimate.seconds},
            .warnings = plan.warnings,
            .parents = plan.request.parents,
            .bases = plan.request.bases};
    for (const auto& [role, corpus] : std::exchange(plan.corpora, {}))
        run.corpora[role] = storeCorpus(workspace, *corpus).id;
    plan.tokenized = {};
    plan.seconds += watch.seconds();
    return insertRun(workspace, run, plan.family->name + (plan.estimate.demonstration ? " demonstration" : ""));
}

Table learningRateTable(const Estimate& estimate, size_t every) {
    Table table{{"Progress"}};
    for (const Estimate::Rates& part : estimate.rates) table.columns.push_back(part.part);
    for (size_t i = 0, count = estimate.rates.at(0).values.size(); i < count; i += every) {
        table.rows.push_back({Cell::real(static_cast<double>(i) / static_cast<double>(count - 1), 3)});
        for (const Estimate::Rates& part : estimate.rates)
            table.rows.back().push_back(Cell::significant(part.values[i], 2));
    }
    return table;
}

std::string describeEstimate(const Estimate& estimate) {
    if (estimate.memoryBytes == 0) return "Its base has yet to be trained, so there is no telling what it will take.";
    std::string text = fmt::format("{}, {} of memory and {} of disk",
                                   estimate.seconds < 1 ? "Under a second" : "About " + formatSeconds(estimate.seconds),
                                   formatBytes(estimate.memoryBytes), formatBytes(estimate.diskBytes));
    if (estimate.labels > 0 || estimate.vocabulary > 0)
        text +=
            " for " + (estimate.labels > 0 ? countOf(estimate.labels, "label") : countOf(estimate.vocabulary, "word"));
    if (estimate.cacheBytes == 0) return text + '.';
    return fmt::format("{}. The base's features take {} of that, and are kept for the next run.", text,
                       formatBytes(estimate.cacheBytes));
}

}  // namespace lexiscope

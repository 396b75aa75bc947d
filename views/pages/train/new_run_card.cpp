#include "views/pages/train/new_run_card.h"

#include <QMenu>
#include <QScrollArea>

#include "core/api/causal_lm.h"
#include "core/api/contextual.h"
#include "core/api/latent_lm.h"
#include "core/api/masked_lm.h"
#include "core/formats/task_file.h"
#include "core/models/catalogue.h"
#include "core/runs/command_line.h"
#include "core/runs/run_tasks.h"
#include "core/runs/sweep.h"
#include "core/text/builtin.h"
#include "views/pages/bundle_actions.h"
#include "views/pages/page.h"
#include "views/widgets/busy_bar.h"
#include "views/widgets/form_words.h"

namespace lexiscope {
namespace {

struct SourceChoice {
    const char* role;
    const char* key;  ///< The name of the choice, and of the command-line option.
    const char* name;
};

constexpr std::array<SourceChoice, 6> sourceChoices{{{"train", "corpus", "Corpus"},
                                                     {"train-target", "target", "Translations"},
                                                     {"valid", "valid", "Validation text"},
                                                     {"valid-target", "valid-target", "Validation translations"},
                                                     {"test", "test", "Test text"},
                                                     {"test-target", "test-target", "Test translations"}}};

std::string usualCorpus(const Family& family) {
    const auto has = [&](std::string_view capability) {
        return std::ranges::count(family.capabilities, capability) > 0;
    };
    if (family.tunes()) return "builtin:category";
    if (family.learnsFrom == Family::Data::Paraphrases) return "builtin:synonyms";
    if (family.learnsFrom != Family::Data::Text)
        return family.learnsFrom == Family::Data::Labels ? "builtin:pos" : "builtin:de-en";
    if (has(Contextual::capability) && !has(MaskedLm::capability)) return "builtin:sentences";
    if (has(MaskedLm::capability) || has(LatentLm::capability)) return "builtin:prose";
    return has(CausalLm::capability) ? "builtin:sentences" : builtinCorpora().front().source;
}

/// Keeps only the settings for reading the data and the budget of tokens, since a learning rate or size that suits one
/// model may not suit another.
void switchModel(RunRequest& request, const std::string& model) {
    if (request.sources.at("train") == usualCorpus(familyNamed(request.model)))
        request.sources["train"] = usualCorpus(familyNamed(model));
    const Family& family = familyNamed(model);
    const bool sameData = familyNamed(std::exchange(request.model, model)).learnsFrom == family.learnsFrom;
    if (!sameData) request.sources = {{"train", usualCorpus(family)}};
    std::erase_if(request.parents, [&](const auto& parent) {
        return std::ranges::count(family.baseRoles, parent.first, &Family::BaseRole::name) == 0;
    });
    Declaration reading = family.learnsFrom == Family::Data::Text ? languageModelDeclaration() : taskDeclaration();
    std::ranges::copy_if(family.declaration, std::back_inserter(reading),
                         [](const Setting& setting) { return setting.name == "tokens"; });
    std::erase_if(request.varied, [&](const std::string& varied) {
        return std::ranges::count(family.declaration, trimmed(split(varied, '=').front()), &Setting::name) == 0;
    });
    request.settings =
        sameData ? allowedAmong(family.declaration, declaredAmong(reading, request.settings)) : Json::object();
}

}  // namespace

Json requestChoices(const RunRequest& request) {
    Json choices{{"model", request.model},       {"preset", request.preset},   {"name", request.name},
                 {"settings", request.settings}, {"parents", request.parents}, {"vary", request.varied}};
    for (const auto& [role, key, name] : sourceChoices) {
        if (request.sources.contains(role)) choices[key] = request.sources.at(role);
    }
    return choices;
}

RunRequest requestFromChoices(const Json& choices) {
    const Family* family = findFamily(valueOr<std::string>(choices, "model", ""));
    if (family == nullptr || !family->train) family = trainableFamilies().front();
    RunRequest request{.model = family->name,
                       .name = valueOr<std::string>(choices, "name", ""),
                       .sources = {{"train", usualCorpus(*family)}},
                       .preset = valueOr<std::string>(choices, "preset", ""),
                       .settings = declaredAmong(family->declaration, choices.value("settings", Json())),
                       .parents = valueOr(choices, "parents", std::map<std::string, std::string>()),
                       .varied = valueOr(choices, "vary", std::vector<std::string>())};
    if (std::ranges::count(family->presets, request.preset, &Preset::name) == 0)
        request.preset = family->presets.front().name;
    for (const auto& [role, key, name] : sourceChoices) {
        if (const auto source = valueOr<std::string>(choices, key, ""); !source.empty()) request.sources[role] = source;
    }
    return request;
}

std::string trainCommand(const Path& workspace, const RunRequest& request) {
    return commandLine(workspace, request.varied.empty() ? "train" : "sweep", {request.model}, trainOptions(request));
}

NewRunCard::NewRunCard(Session& session, bool tuning)
    : Card("New run"),
      session_(session),
      form_(new SettingsForm([this](const std::string& name, const std::string& text) {
          change([&](RunRequest& request) { request.change({{name, text}}); });
      })),
      chooser_(new ModelChooser(
          this, tuning,
          [this](const std::string& model) { change([&](RunRequest& request) { switchModel(request, model); }); })),
      preset_(makeCombo("Preset", [this](const std::string& preset) {
          change([&](RunRequest& request) {
              request.preset = preset;
              request.settings = declaredAmong(pieceDeclaration() + taskFileDeclaration(), request.settings);
          });
      })) {
    addBelow(chooser_->goal);
    form_->addFixedRow("Model", chooser_->model);
    for (const Family* family : trainableFamilies()) {
        for (const Family::BaseRole& role : family->baseRoles) {
            if (bases_.contains(role.name)) continue;
            bases_[role.name] =
                makeCombo(qString(capitalised(role.name)), [this, name = role.name](const std::string& id) {
                    change([&](RunRequest& request) {
                        id.empty() ? void(request.parents.erase(name)) : void(request.parents[name] = id);
                    });
                });
            form_->addFixedRow({}, bases_[role.name]);
        }
    }
    for (const SourceChoice& each : sourceChoices) {
        sources_[each.role] = makeCombo(each.name, [this, role = std::string(each.role)](const std::string& source) {
            change([&](RunRequest& request) {
                request.sources[role] = source;
                request.sources.erase(targetRole(role));
            });
        });
        form_->addFixedRow({}, sources_[each.role]);
    }
    form_->addFixedRow("Name", name_);
    form_->addFixedRow("Preset", preset_);
    form_->addFixedRow("Sweep", vary_);
    vary_->setToolTip("One run for each value. Separate several settings with “;”.");
    auto* scroll = new QScrollArea;
    scroll->setWidgetResizable(true);
    scroll->setFocusPolicy(Qt::NoFocus);
    scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroll->setWidget(form_);
    auto* action = new BackgroundAction(session);
    addBelow(scroll, 1);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{new BusyBar(planning_), warnings_, estimate_, action, train_, jobs_})
        addBelow(widget);
    jobs_->setMenu(new QMenu(this));
    jobs_->menu()->addAction("Commands for GNU parallel…", this,
                             [this, action] { askAndWriteJobs(*action, request_, JobForm::Commands); });
    jobs_->menu()->addAction("A Slurm array…", this,
                             [this, action] { askAndWriteJobs(*action, request_, JobForm::Slurm); });

    connect(name_, &QLineEdit::textEdited, this,
            [this](const QString& text) { change([&](RunRequest& request) { request.name = text.toStdString(); }); });
    connect(vary_, &QLineEdit::textEdited, this, [this](const QString& text) {
        change([&](RunRequest& request) {
            request.varied.clear();
            for (const QString& each : text.split(';')) {
                if (!each.trimmed().isEmpty()) request.varied.push_back(each.trimmed().toStdString());
            }
        });
    });
    connect(&planning_, &Task::failed, this, [this](const QString& message) {
        showText(estimate_, message, "error");
        warnings_->hide();
        Q_EMIT estimated({});
    });
    connect(train_, &QPushButton::clicked, this, [this, action] {
        action->enqueue(request_, plan_, [this](const std::vector<std::string>& ids) { Q_EMIT queued(ids); });
    });
}

void NewRunCard::change(const std::function<void(RunRequest&)>& edit) {
    RunRequest request = request_;
    edit(request);
    if (request.model != request_.model || request.sources["train"] != request_.sources["train"]) {
        // The default presets learn nothing from a few sentences, and the tiny ones take too long on anything more.
        const auto isTiny = [this](const std::string& source) {
            return std::ranges::any_of(session_.corpora(), [&](const StoredCorpus& corpus) {
                return corpus.bytes < 1000 && listedSource(session_, corpus.id) == source;
            });
        };
        if (isTiny(request.sources["train"])) {
            if (std::ranges::count(familyNamed(request.model).presets, "tiny", &Preset::name) > 0)
                request.preset = "tiny";
        } else if (isTiny(request_.sources["train"])) {
            // The whiteboard keeps every word and holds nothing out, which suits no real text.
            for (const char* name : {"min-count", "holdout", "weights"}) request.settings.erase(name);
            if (request.preset == "tiny") request.preset.clear();
        }
    }
    Q_EMIT edited(request);
}

void NewRunCard::showRequest(const RunRequest& request) {
    request_ = request;
    const Family& family = familyNamed(request.model);
    setCaption(qString(family.summary));
    chooser_->showModel(family);
    showSources(family);
    showBases(family);
    std::vector<Option> presets;
    presets.reserve(family.presets.size());
    for (const Preset& preset : family.presets) presets.push_back({preset.name, qString(preset.name)});
    showOptions(preset_, presets, request.preset);
    for (int i = 0; i < preset_->count(); ++i)
        preset_->setItemData(i, inFormWords(qString(family.presets[i].help)), Qt::ToolTipRole);
    name_->setPlaceholderText(qString(family.name));
    if (name_->text() != qString(request.name)) name_->setText(qString(request.name));
    if (!vary_->hasFocus()) vary_->setText(qString(join(request.varied, "; ")));
    jobs_->setVisible(!request.varied.empty());
    runs_.clear();
    // A sweep that is half typed has no count yet.
    if (!request.varied.empty()) failureOf([&] { runs_ = ' ' + countOf(expandSweep(request).size(), "run"); });
    showWait();
    estimate();
}

void NewRunCard::showWait() {
    const bool isShort = plan_ && plan_->estimate.seconds > 0 && plan_->estimate.seconds < Queue::shortSeconds;
    const double wait = session_.queue().secondsUntilFree(isShort);
    train_->setText(
        qString(wait >= 1 ? fmt::format("Queue{}, to start in {}", runs_.empty() ? " it" : runs_, formatSeconds(wait))
                          : "Train" + runs_));
    train_->setAccessibleName(qString("Train" + runs_));
}

void NewRunCard::showSources(const Family& family) {
    const bool text = family.learnsFrom == Family::Data::Text;
    const auto chosen = [this](const std::string& role) {
        return request_.sources.contains(role) ? request_.sources.at(role) : "";
    };
    for (const auto& [role, label] : {std::pair<std::string, QString>{"train", text ? "Corpus" : "Task"},
                                      {"valid", "Validation"},
                                      {"test", "Test"}}) {
        const std::string source = chosen(role);
        std::vector<Option> options = text ? corpusOptions(session_, source) : taskOptions(session_, source);
        const bool translates = family.learnsFrom == Family::Data::Translations;
        if (!text) {
            std::erase_if(options, [&](const Option& option) {
                const Json own = defaultsOfSource(session_, option.value);
                return option.value != source && option.value.starts_with(builtinPrefix) &&
                       (own.contains("translations") != family.readsPairs() ||
                        own.contains("paraphrases") != (family.learnsFrom == Family::Data::Paraphrases));
            });
        }
        // Parallel text may also be two corpora, line by line.
        std::vector<Option> plain = corpusOptions(session_, {});
        std::erase_if(plain, [](const Option& option) { return option.value.starts_with(builtinPrefix); });
        const bool aligned = translates && std::ranges::count(plain, source, &Option::value) > 0;
        if (aligned) options.pop_back();
        if (translates) options.insert(options.end(), plain.begin(), plain.end());
        const bool holdsOut = role == "valid" && std::ranges::count(family.declaration, "holdout", &Setting::name) > 0;
        if (role != "train")
            options.insert(options.begin(), {"", !holdsOut ? "none"
                                                 : text    ? "a part of the corpus"
                                                           : "a part of the task"});
        showOptions(sources_.at(role), options, source);
        form_->relabel(sources_.at(role), label);
        plain.insert(plain.begin(), {"", "its second column"});
        showOptions(sources_.at(targetRole(role)), plain, chosen(targetRole(role)));
        form_->relabel(sources_.at(targetRole(role)), aligned ? "  translated in" : "");
    }
}

void NewRunCard::showBases(const Family& family) {
    for (const auto& [name, combo] : bases_) {
        const auto role = std::ranges::find(family.baseRoles, name, &Family::BaseRole::name);
        form_->relabel(combo, role != family.baseRoles.end() ? combo->accessibleName() : QString());
        if (role == family.baseRoles.end()) continue;
        std::vector<Option> options;
        // List runs in the order of the role's capabilities, the preferred one first.
        for (const std::string_view capability : role->capabilities) {
            for (const Run& run : session_.runs()) {
                if (hasCapability(run, capability) && (run.isActive() || !run.weights.empty()) &&
                    std::ranges::count(options, run.id, &Option::value) == 0)
                    options.push_back({run.id, qString(run.name)});
            }
        }
        if (!role->required || options.empty())
            options.insert(options.begin(), {"", role->required ? "no run fits yet" : "none"});
        const bool known = request_.parents.contains(name) &&
                           std::ranges::count(options, request_.parents.at(name), &Option::value) > 0;
        const std::string id = known ? request_.parents.at(name) : options.front().value;
        request_.parents.erase(name);
        if (!id.empty()) request_.parents[name] = id;
        showOptions(combo, options, id);
        combo->setToolTip(inFormWords(qString(role->help)));
    }
}

void NewRunCard::estimate() {
    Json inputs = requestChoices(request_);
    inputs.erase("name");
    inputs["vary"] = !request_.varied.empty();
    if (std::exchange(estimated_, inputs) == inputs) return;
    const Family& family = familyNamed(request_.model);
    form_->setDeclaration(family.declaration);
    form_->setValues(withTextDefaults(withPreset(family, request_), Json::object()));
    showText(estimate_, "Estimating…", "caption");
    planning_.start(
        [folder = session_.folder(), request = request_, earlier = plan_](const Progress& progress) {
            return std::make_shared<const RunPlan>(planRun(folder, request, progress, earlier.get()));
        },
        [this](std::shared_ptr<const RunPlan> plan) {
            plan_ = std::move(plan);
            form_->setValues(plan_->settings.json());
            showText(
                estimate_,
                qString(describeEstimate(plan_->estimate) + (request_.varied.empty() ? "" : " That is for one run.")),
                "caption");
            showText(warnings_, qString(join(plan_->warnings, " ")));
            showWait();
            Q_EMIT estimated(plan_->estimate);
        });
}

}  // namespace lexiscope

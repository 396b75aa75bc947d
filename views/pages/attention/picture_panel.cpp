#include "views/pages/attention/picture_panel.h"

#include <QFileDialog>

#include "core/runs/command_line.h"
#include "views/pictures/picture_file.h"

namespace lexiscope {
namespace {

/// The weights as light on a dimmed picture.
QImage litByWeights(const Picture& picture, const Vector& weights) {
    constexpr std::array<float, 3> light{255, 225, 80};
    const float greatest = std::ranges::max(weights);
    Picture lit{picture.width, picture.height, 3};
    for (size_t i = 0; i < lit.levels.size(); ++i) {
        const float share = weights[i % weights.size()] / greatest;
        lit.levels[i] =
            share * light.at(i / weights.size()) + (1 - share) * 0.3F * picture.levels[i % picture.levels.size()];
    }
    return imageOf(lit);
}

}  // namespace

PicturePanel::PicturePanel(const OnChange& onChange)
    : form_(new SettingsForm([onChange](const std::string& name, const std::string& text) {
          onChange({{name, text}});
      })),
      scope_(new Chips("Scope", {{"local", "Local"}, {"global", "Global"}},
                       [onChange](const std::string& scope) {
                           onChange({{"scope", scope}});
                       })),
      drawn_(makeButton("Use the drawn one", "link", [onChange] {
          onChange({{"picture", nullptr}, {"at", nullptr}});
      })) {
    form_->setDeclaration(patchDeclaration());
    auto* settings = new Card("Non-local means");
    settings->addBelow(form_, 1);
    QPushButton* open = makeButton("Open a picture…", "link", [this, onChange] {
        const QString path = QFileDialog::getOpenFileName(this, "Open a picture");
        if (!path.isEmpty()) onChange({{"picture", path.toStdString()}, {"at", nullptr}});
    });
    settings->addBelow(scope_);
    for (QPushButton* link : {drawn_, open}) settings->addBelow(wrapLayout(makeRow({link, nullptr})));
    picturesCard_->setCaption(
        "Each pixel becomes a weighted mean of others · click a patch, or drop in a picture of your own");
    picturesCard_->lead({tableCard_});
    tableCard_->setCaption("PSNR is against the picture without the noise; higher is better");
    auto* column = new QVBoxLayout;
    column->setSpacing(14);
    column->addWidget(picturesCard_, 9);
    column->addWidget(tableCard_, 5);
    setLayout(sharedRow({settings, wrapLayout(column)}, {2, 7}));
    connect(pictures_, &PictureRow::picked, this, [onChange](QPoint at) { onChange({{"at", {at.x(), at.y()}}}); });
}

void PicturePanel::ask(const Json& choices) {
    using Scope = PatchAttention::Scope;
    choices_ = choices;
    const Json given = declaredAmong(patchDeclaration(), choices);
    const auto path = valueOr<std::string>(choices, "picture", "");
    form_->setValues(given);
    scope_->setCurrent(valueOr<std::string>(choices, "scope", "local"));
    drawn_->setVisible(!path.empty());
    const Json inputs{given, path};
    if (picturesCard_->hasAnswered(inputs)) return present();
    picturesCard_->load(
        inputs,
        [given, path](const Progress& progress) {
            const Settings settings(patchDeclaration(), given);
            OpenedPicture opened = openPicture(path);
            const auto attention = std::make_shared<const PatchAttention>(std::move(opened.picture), settings);
            return std::pair(Study{attention,
                                   {attention->clean(Scope::Local, progress)},
                                   static_cast<int>(settings.count("patch")),
                                   static_cast<int>(settings.count("window"))},
                             opened.notice);
        },
        [this](const std::pair<Study, std::string>& found) {
            study_ = found.first;
            picturesCard_->setNote(qString(found.second), "warning");
            present();
            tableCard_->load(
                ++studies_,
                [attention = study_.attention](const Progress& progress) {
                    return attention->clean(Scope::Global, progress);
                },
                [this, attention = study_.attention](const PatchAttention::Cleaned& global) {
                    if (attention != study_.attention) return;
                    study_.results.push_back(global);
                    present();
                });
        });
}

QPoint PicturePanel::pixel() const {
    const Picture& picture = study_.attention->noisy();
    const auto at =
        valueOr(choices_, "at", std::array<size_t, 2>{picture.width * 108 / 256, picture.height * 231 / 256});
    return {static_cast<int>(std::min(at[0], picture.width - 1)),
            static_cast<int>(std::min(at[1], picture.height - 1))};
}

void PicturePanel::present() {
    if (!study_.attention) return;
    const PatchAttention& attention = *study_.attention;
    const PatchAttention::Cleaned& shown =
        scope_->current() == "global" ? study_.results.back() : study_.results.front();
    const bool local = shown.scope == PatchAttention::Scope::Local;
    const Vector weights = attention.weightsFrom(pixel().x(), pixel().y(), shown.scope);
    const double before = psnr(attention.original(), attention.noisy());
    pictures_->setPanels(
        {{qString(std::isfinite(before) ? fmt::format("With noise · {:.1f} dB", before) : "As it is"),
          imageOf(attention.noisy()), study_.patch},
         {qString(fmt::format("Where it looks · at most {}", probabilityText(std::ranges::max(weights)).toStdString())),
          litByWeights(attention.original(), weights), local ? study_.window : study_.patch},
         {qString(fmt::format("After {} attention · {:.1f} dB", local ? "local" : "global", shown.psnr)),
          imageOf(shown.picture)}},
        pixel());
    pictures_->table = [table = attention.table(study_.results)] { return table; };
    table_->setTable(pictures_->table());
}

std::string PicturePanel::command(const Path& workspace) const {
    Json options = declaredAmong(patchDeclaration(), choices_);
    if (scope_->current() == "global") options["global"] = true;
    if (study_.attention) options["at"] = fmt::format("{},{}", pixel().x(), pixel().y());
    const auto path = valueOr<std::string>(choices_, "picture", "");
    return commandLine(workspace, "picture", path.empty() ? std::vector<std::string>() : std::vector{path}, options);
}

}  // namespace lexiscope

#include "views/pages/train/model_chooser.h"

#include <QPainter>
#include <QStyledItemDelegate>

#include "core/api/causal_lm.h"
#include "core/api/contextual.h"
#include "core/api/latent_lm.h"
#include "core/base/strings.h"
#include "core/models/catalogue.h"
#include "views/plots/figure.h"
#include "views/theme/theme.h"

namespace lexiscope {
namespace {

constexpr int summaryRole = Qt::UserRole + 1;

std::string goalOf(const Family& family) {
    if (family.learnsFrom == Family::Data::Labels || family.learnsFrom == Family::Data::Translations) return "task";
    const auto predictsWords = [](std::string_view capability) {
        return capability == CausalLm::capability || capability == Contextual::capability ||
               capability == LatentLm::capability;
    };
    return std::ranges::any_of(family.capabilities, predictsWords) ? "language" : "vectors";
}

const Family& firstFor(const std::string& goal) {
    const std::vector<const Family*> families = trainableFamilies();
    // A probe is the plainest of the tasks' models.
    return goal == "task" ? familyNamed("probe")
                          : **std::ranges::find(families, goal, [](const Family* family) { return goalOf(*family); });
}

/// Draws a model's title above its summary.
class ModelDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        return {qCeil(theme().textWidth(index.data(summaryRole).toString(), 12)) + theme().dp(20), theme().dp(42)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const Theme& look = theme();
        painter->fillRect(option.rect, option.state.testFlag(QStyle::State_Selected) ? look.soft : look.surface);
        const QRectF line(option.rect.left() + look.dp(10), option.rect.top() + look.dp(4),
                          option.rect.width() - look.dp(20), look.dp(18));
        drawLine(*painter, line, index.data().toString(), look.font(13, QFont::DemiBold), look.text);
        drawLine(*painter, line.translated(0, look.dp(17)), index.data(summaryRole).toString(), look.font(12),
                 look.muted);
    }
};

}  // namespace

ModelChooser::ModelChooser(QObject* parent, bool tuning, const std::function<void(const std::string&)>& onChosen)
    : QObject(parent),
      goal(new Chips("What to train",
                     {{"vectors", "Word vectors"}, {"language", "A language model"}, {"task", "A task"}},
                     [this, onChosen](const std::string& chosen) {
                         if (chosen != goalOf(familyNamed(model->currentData().toString().toStdString())))
                             onChosen(firstFor(chosen).name);
                     })),
      model(makeCombo("Model", onChosen)),
      tuning_(tuning) {
    model->setItemDelegate(new ModelDelegate(model));
    if (tuning) goal->hide();
}

void ModelChooser::showModel(const Family& family) {
    goal->setCurrent(goalOf(family));
    std::vector<const Family*> offered = trainableFamilies();
    std::erase_if(offered,
                  [&](const Family* other) { return tuning_ ? !other->tunes() : goalOf(*other) != goalOf(family); });
    std::vector<Option> options;
    options.reserve(offered.size());
    for (const Family* each : offered) options.push_back({each->name, qString(each->title)});
    showOptions(model, options, family.name);
    for (int i = 0; i < model->count(); ++i) model->setItemData(i, qString(offered[i]->summary), summaryRole);
}

}  // namespace lexiscope

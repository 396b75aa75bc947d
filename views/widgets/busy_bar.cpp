#include "views/widgets/busy_bar.h"

#include "core/base/strings.h"

namespace lexiscope {

BusyBar::BusyBar(Task& task) {
    bar_->setTextVisible(false);
    bar_->setAccessibleName("Progress");
    setLayout(makeRow({label_, bar_, makeButton("Cancel", "link", [this, &task] {
                           if (task.cancel()) Q_EMIT cancelled();
                           hide();
                       })}));
    hide();
    delay_.setSingleShot(true);
    connect(&delay_, &QTimer::timeout, this, &QWidget::show);
    connect(&task, &Task::progressed, this, &BusyBar::showProgress);
    connect(&task, &Task::busyChanged, this, [this](bool busy) {
        stage_.clear();
        label_->setText("Working");
        bar_->setRange(0, 0);
        hide();
        busy ? delay_.start(600) : delay_.stop();
    });
}

void BusyBar::showProgress(const QString& stage, double fraction) {
    if (std::exchange(stage_, stage) != stage) inStage_.restart();
    bar_->setRange(0, 1000);
    bar_->setValue(qRound(1000 * fraction));
    const bool known = fraction > 0.02 && fraction < 1 && inStage_.seconds() > 0.3;
    label_->setText(known ? stage + " · " + qString(formatSeconds(inStage_.seconds() * (1 - fraction) / fraction)) +
                                " left"
                          : stage);
}

}  // namespace lexiscope

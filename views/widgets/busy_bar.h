#pragma once

#include <QProgressBar>
#include <QTimer>

#include "core/base/stopwatch.h"
#include "views/widgets/controls.h"
#include "views/widgets/task.h"

namespace lexiscope {

/// Shows a task's progress and time left, with a Cancel button. It appears only once the task has taken a noticeable
/// time.
class BusyBar : public QWidget {
    Q_OBJECT

public:
    explicit BusyBar(Task& task);

Q_SIGNALS:
    void cancelled();

private:
    void showProgress(const QString& stage, double fraction);

    QLabel* label_ = makeLabel({}, "caption");
    QProgressBar* bar_ = new QProgressBar;
    QTimer delay_;
    QString stage_;
    Stopwatch inStage_;
};

}  // namespace lexiscope
